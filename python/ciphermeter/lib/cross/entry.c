/* What a program on a small chip supplies to a cipher's C: the key and the block. */
#include "ciphermeter.h"

CM_BUFFER uint8_t cm_key_buffer[CM_KEY_BYTES];
CM_BUFFER uint8_t cm_block_buffer[CM_BLOCK_BYTES];

/* SDCC passes some arguments on the stack, and which depends on its version, so it makes the calls itself. */
#ifdef __SDCC
extern struct cm_schedule cm_subkeys;

#if CM_ENCRYPT
void cm_call_schedule(void) { cm_setup_encrypt(&cm_subkeys, cm_key_buffer); }
void cm_call_block(void) { cm_encrypt(&cm_subkeys, cm_block_buffer, cm_block_buffer); }
#elif CM_DECRYPT
void cm_call_schedule(void) { cm_setup_decrypt(&cm_subkeys, cm_key_buffer); }
void cm_call_block(void) { cm_decrypt(&cm_subkeys, cm_block_buffer, cm_block_buffer); }
#else
void cm_call_schedule(void) { cm_setup_compress(&cm_subkeys, cm_key_buffer); }
void cm_call_block(void) { cm_compress(&cm_subkeys, cm_block_buffer, cm_key_buffer); }
#endif
#endif
