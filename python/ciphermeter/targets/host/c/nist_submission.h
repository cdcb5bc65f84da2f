/* NIST's interface of 1998 as nist_wrapper.c offers it, for any cipher with our own. */
#ifndef CM_NIST_WRAPPER_H
#define CM_NIST_WRAPPER_H

#include "ciphermeter.h"

enum { TRUE = 1 };
enum { BAD_KEY_DIR = -1, BAD_KEY_MAT = -2, BAD_KEY_INSTANCE = -3, BAD_CIPHER_MODE = -4, BAD_CIPHER_STATE = -5 };
enum { DIR_ENCRYPT, DIR_DECRYPT };
enum { MODE_ECB = 1 };

typedef struct {
    uint8_t direction;
    int keyLen;
    char keyMaterial[2 * CM_KEY_BYTES + 1];
    /* The first bytes of the cipher's schedule, for whose rest the caller leaves room. */
    uint8_t schedule[64] __attribute__((aligned(64)));
} keyInstance;

typedef struct {
    uint8_t mode;
    uint8_t IV[CM_BLOCK_BYTES];
} cipherInstance;

int makeKey(keyInstance *key, uint8_t direction, int bits, char *hex);
int cipherInit(cipherInstance *cipher, uint8_t mode, char *iv);
int blockEncrypt(cipherInstance *cipher, keyInstance *key, uint8_t *in, int bits, uint8_t *out);
int blockDecrypt(cipherInstance *cipher, keyInstance *key, uint8_t *in, int bits, uint8_t *out);

#endif
