/* Stands in for entry.c, and reaches the cipher through the NIST adapter and nist_wrapper.c.
 * Adapter and cipher both offer our interface, so the adapter's functions get other names. */
#define cm_setup_encrypt cm_adapted_setup_encrypt
#define cm_setup_decrypt cm_adapted_setup_decrypt
#define cm_encrypt cm_adapted_encrypt
#define cm_decrypt cm_adapted_decrypt
#define cm_encrypt_blocks cm_adapted_encrypt_blocks
#define cm_decrypt_blocks cm_adapted_decrypt_blocks

#define CM_NIST_FIXES 0
#define CM_SCHEDULE_EXTRA sizeof(struct cm_schedule)

#include "adapters/nist.c"
#include "entry.c"
