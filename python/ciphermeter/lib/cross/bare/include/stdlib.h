/* Ciphers often include <stdlib.h> and use only these of it. */
#include <stddef.h>
