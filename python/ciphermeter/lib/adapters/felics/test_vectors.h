/* For a manifest that lists test_vectors.c among its files. */
#ifndef CM_FELICS_TEST_VECTORS_H
#define CM_FELICS_TEST_VECTORS_H

#include "cipher.h"
#include "constants.h"

extern const uint8_t expectedKey[KEY_SIZE], expectedPlaintext[BLOCK_SIZE], expectedCiphertext[BLOCK_SIZE];

#endif
