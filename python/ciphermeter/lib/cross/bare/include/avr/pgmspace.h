/* Tables in flash as avr-libc spells them, for a cross compiler that lacks it. */
#ifndef CM_BARE_PGMSPACE_H
#define CM_BARE_PGMSPACE_H

#include "ciphermeter.h"

#define PROGMEM CM_TABLE
#define pgm_read_byte(address) cm_flash8((const void *)(address))
#define pgm_read_word(address) cm_flash16((const void *)(address))
#define pgm_read_dword(address) cm_flash32((const void *)(address))

#endif
