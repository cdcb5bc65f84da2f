// Prints cases of Speck and Simon on seeded random inputs, as Crypto++ computes them: name, key, plaintext, ciphertext.
#include <cryptopp/modes.h>
#include <cryptopp/simon.h>
#include <cryptopp/speck.h>

#include <cstdio>
#include <random>

static void print_hex(const uint8_t *bytes, int count) {
    putchar(' ');
    for (int i = 0; i < count; i++) printf("%02x", bytes[i]);
}

template <class Cipher> static void print_cases(const char *name) {
    std::mt19937 chance(2013);
    for (int n = 0; n < 50; n++) {
        uint8_t key[16], in[Cipher::BLOCKSIZE], out[Cipher::BLOCKSIZE];
        for (uint8_t &byte : key) byte = uint8_t(chance());
        for (uint8_t &byte : in) byte = uint8_t(chance());
        typename CryptoPP::ECB_Mode<Cipher>::Encryption(key, sizeof key).ProcessData(out, in, sizeof in);
        printf("%s", name), print_hex(key, sizeof key), print_hex(in, sizeof in), print_hex(out, sizeof out), puts("");
    }
}

int main() {
    print_cases<CryptoPP::SPECK64>("speck64");
    print_cases<CryptoPP::SPECK128>("speck128");
    print_cases<CryptoPP::SIMON64>("simon64");
    print_cases<CryptoPP::SIMON128>("simon128");
}
