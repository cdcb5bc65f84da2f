/* What compilers call to copy and clear memory. Each takes a time that depends only on its addresses and length. */
#include <string.h>

void *memcpy(void *to, const void *from, size_t length) {
    unsigned char *target = to;
    for (const unsigned char *source = from; length; length--) *target++ = *source++;
    return to;
}

void *memmove(void *to, const void *from, size_t length) {
    if (to <= from) return memcpy(to, from, length);
    while (length--) ((unsigned char *)to)[length] = ((const unsigned char *)from)[length];
    return to;
}

void *memset(void *to, int value, size_t length) {
    for (unsigned char *target = to; length; length--) *target++ = (unsigned char)value;
    return to;
}

/* But for this one, which stops at the first difference, as any C library's does. */
int memcmp(const void *left, const void *right, size_t length) {
    for (const unsigned char *a = left, *b = right; length; length--, a++, b++)
        if (*a != *b) return *a - *b;
    return 0;
}

#ifdef __arm__
/* Arm's names for the same, of which those that end in 4 or 8 are promised aligned addresses. */
#define CM_ARM_NAMES(suffix) \
    void __aeabi_memcpy##suffix(void *to, const void *from, size_t length) { memcpy(to, from, length); } \
    void __aeabi_memmove##suffix(void *to, const void *from, size_t length) { memmove(to, from, length); } \
    void __aeabi_memset##suffix(void *to, size_t length, int value) { memset(to, value, length); } \
    void __aeabi_memclr##suffix(void *to, size_t length) { memset(to, 0, length); }

CM_ARM_NAMES()
CM_ARM_NAMES(4)
CM_ARM_NAMES(8)
#endif
