/* Vector code that needs more in its schedule includes its cipher's portable C between this and portable_end.h.
 * That C then defines struct portable_schedule, cm_portable_setup_encrypt, cm_portable_encrypt and so on. */
#include "../ciphermeter_words.h"

#pragma push_macro("CM_SCHEDULE_SIZE")
#undef CM_SCHEDULE_SIZE
#define CM_SCHEDULE_SIZE struct portable_schedule
#define cm_schedule portable_schedule
#define cm_setup_encrypt cm_portable_setup_encrypt
#define cm_setup_decrypt cm_portable_setup_decrypt
#define cm_encrypt cm_portable_encrypt
#define cm_decrypt cm_portable_decrypt
