/* The work that NIST's interface asks of a submission: checking arguments, reading hex, counting blocks.
 * Only ECB is offered, as no other mode is measured. */
#include "nist_submission.h"

/* Without branches, whose mispredictions on random keys would cost more than the whole interface. */
static int digit_value(char digit)
{
    const unsigned decimal = (unsigned)digit - '0', letter = ((unsigned)digit | 0x20) - 'a';
    return (int)((decimal < 10) * (decimal + 1) + (letter < 6) * (letter + 11)) - 1;
}

int makeKey(keyInstance *key, uint8_t direction, int bits, char *hex)
{
    uint8_t bytes[CM_KEY_BYTES];
    if (!key)
        return BAD_KEY_INSTANCE;
    if (direction != DIR_ENCRYPT && direction != DIR_DECRYPT)
        return BAD_KEY_DIR;
    if (bits != CM_KEY_BITS || !hex)
        return BAD_KEY_MAT;
    key->direction = direction;
    key->keyLen = bits;
    for (int i = 0; i < CM_KEY_BYTES; i++) {
        const int high = digit_value(key->keyMaterial[2 * i] = hex[2 * i]);
        const int low = digit_value(key->keyMaterial[2 * i + 1] = hex[2 * i + 1]);
        if (high < 0 || low < 0)
            return BAD_KEY_MAT;
        bytes[i] = (uint8_t)(high << 4 | low);
    }
#if CM_ENCRYPT
    if (direction == DIR_ENCRYPT)
        cm_setup_encrypt((void *)key->schedule, bytes);
#endif
#if CM_DECRYPT
    if (direction == DIR_DECRYPT)
        cm_setup_decrypt((void *)key->schedule, bytes);
#endif
    return TRUE;
}

int cipherInit(cipherInstance *cipher, uint8_t mode, char *iv)
{
    (void)iv;
    if (!cipher)
        return BAD_CIPHER_STATE;
    cipher->mode = mode;
    return mode == MODE_ECB ? TRUE : BAD_CIPHER_MODE;
}

#define BLOCK_FUNCTION(name, wanted_direction, function)                                  \
    int name(cipherInstance *cipher, keyInstance *key, uint8_t *in, int bits, uint8_t *out) \
    {                                                                                     \
        const int blocks = bits / CM_BLOCK_BITS;                                          \
        if (!cipher || !key || cipher->mode != MODE_ECB)                                  \
            return BAD_CIPHER_STATE;                                                      \
        if (key->direction != wanted_direction)                                           \
            return BAD_KEY_DIR;                                                           \
        for (int i = 0; i < blocks; i++, in += CM_BLOCK_BYTES, out += CM_BLOCK_BYTES)     \
            function((void *)key->schedule, in, out);                                     \
        return blocks * CM_BLOCK_BITS;                                                    \
    }

#if CM_ENCRYPT
BLOCK_FUNCTION(blockEncrypt, DIR_ENCRYPT, cm_encrypt)
#endif
#if CM_DECRYPT
BLOCK_FUNCTION(blockDecrypt, DIR_DECRYPT, cm_decrypt)
#endif
