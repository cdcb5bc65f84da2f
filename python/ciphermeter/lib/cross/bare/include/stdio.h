/* Ciphers often include <stdio.h> and use only these of it. */
#include <stddef.h>
