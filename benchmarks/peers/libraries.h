// One cipher and key, opened in our build and in each library. A library that lacks the cipher gives nothing.
// Contexts live as long as the process.
#include <botan/block_cipher.h>
#include <botan/cpuid.h>
#include <cryptopp/cast.h>
#include <cryptopp/des.h>
#include <cryptopp/mars.h>
#include <cryptopp/rc6.h>
#include <cryptopp/rijndael.h>
#include <cryptopp/serpent.h>
#include <cryptopp/simon.h>
#include <cryptopp/speck.h>
#include <cryptopp/twofish.h>
#include <dlfcn.h>
#include <gcrypt.h>
#include <nettle/des.h>
#include <nettle/nettle-meta.h>

#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
#include <random>

using Bytes = std::vector<uint8_t>;
using Clock = std::chrono::steady_clock;

[[noreturn]] inline void give_up(const std::string &why) {
    fprintf(stderr, "%s\n", why.c_str());
    exit(2);
}

inline void *context(size_t bytes) { return operator new(bytes, std::align_val_t(64)); }

inline Bytes random_bytes(size_t count) {
    static std::mt19937 chance(1998);
    Bytes bytes(count);
    for (uint8_t &byte : bytes) byte = uint8_t(chance());
    return bytes;
}

template <class Work> double nanoseconds(Work work) {
    auto before = Clock::now();
    work();
    return std::chrono::duration<double, std::nano>(Clock::now() - before).count();
}

// Found at run time, so that one process can hold two versions.
struct Gcrypt {
    void *library;
#define GCRYPT_FUNCTION(name) decltype(&gcry_##name) name = (decltype(&gcry_##name))dlsym(library, "gcry_" #name)
    GCRYPT_FUNCTION(control);
    GCRYPT_FUNCTION(check_version);
    GCRYPT_FUNCTION(cipher_map_name);
    GCRYPT_FUNCTION(cipher_open);
    GCRYPT_FUNCTION(cipher_setkey);
    GCRYPT_FUNCTION(cipher_setiv);
    GCRYPT_FUNCTION(cipher_encrypt);
    GCRYPT_FUNCTION(cipher_decrypt);
};

struct NettleCipher {
    nettle_cipher_func *run;
    void *keyed;
};

struct Subject {
    std::string cipher;
    Bytes key;
    size_t block_bytes;

    std::string key_bits() const { return std::to_string(8 * key.size()); }

    Bytes three_keys() const {
        Bytes longer = key;
        if (cipher == "tdes" && key.size() == 16) longer.insert(longer.end(), key.begin(), key.begin() + 8);
        return longer;
    }

    void *our_schedule(void *library, const std::string &operation) const {
        void *schedule = context(*(const size_t *)dlsym(library, "cm_schedule_bytes"));
        ((void (*)(void *, const uint8_t *))dlsym(library, ("cm_setup_" + operation).c_str()))(schedule, key.data());
        return schedule;
    }

    template <class Cipher> static CryptoPP::BlockCipher *direction(bool decrypting) {
        if (decrypting) return new typename Cipher::Decryption;
        return new typename Cipher::Encryption;
    }

    CryptoPP::BlockCipher *in_cryptopp(bool decrypting) const {
        using namespace CryptoPP;
        const std::map<std::string, BlockCipher *(*)(bool)> makers = {
            {"rijndael", direction<Rijndael>}, {"rc6", direction<RC6>},         {"mars", direction<MARS>},
            {"serpent", direction<Serpent>},   {"twofish", direction<Twofish>}, {"cast256", direction<CAST256>},
            {"des", direction<DES>},           {"tdes", direction<DES_EDE3>},   {"speck64", direction<SPECK64>},
            {"speck128", direction<SPECK128>}, {"simon64", direction<SIMON64>}, {"simon128", direction<SIMON128>},
        };
        if (!makers.count(cipher)) return nullptr;
        BlockCipher *keyed = makers.at(cipher)(decrypting);
        Bytes whole = three_keys();
        keyed->SetKey(whole.data(), whole.size());
        return keyed;
    }

    Botan::BlockCipher *in_botan() const {
        const std::map<std::string, std::string> names = {
            {"rijndael", "AES-" + key_bits()}, {"serpent", "Serpent"}, {"twofish", "Twofish"}, {"cast256", "CAST-256"},
            {"des", "DES"}, {"tdes", "TripleDES"}, {"misty1", "MISTY1"},
        };
        if (!names.count(cipher)) return nullptr;
        Botan::BlockCipher *keyed = Botan::BlockCipher::create_or_throw(names.at(cipher)).release();
        keyed->set_key(key);
        return keyed;
    }

    // It has no 192-bit Twofish, and some of its modes are only for 128-bit blocks.
    gcry_cipher_hd_t in_gcrypt(const Gcrypt &gcrypt, int mode) const {
        const std::map<std::string, std::string> names = {
            {"rijndael", "AES" + key_bits()}, {"serpent", "SERPENT" + key_bits()}, {"twofish", "TWOFISH"},
            {"des", "DES"}, {"tdes", "3DES"},
        };
        gcry_cipher_hd_t handle;
        Bytes whole = mode == GCRY_CIPHER_MODE_XTS ? random_bytes(2 * key.size()) : three_keys();
        if (!names.count(cipher)) return nullptr;
        if (gcrypt.cipher_open(&handle, gcrypt.cipher_map_name(names.at(cipher).c_str()), mode, 0)) return nullptr;
        return gcrypt.cipher_setkey(handle, whole.data(), whole.size()) ? nullptr : handle;
    }

    NettleCipher in_nettle(bool decrypting) const {
        if (cipher == "des") {
            auto *keyed = new des_ctx;
            des_set_key(keyed, key.data());
            return {(nettle_cipher_func *)(decrypting ? des_decrypt : des_encrypt), keyed};
        }
        if (cipher == "tdes") {
            auto *keyed = new des3_ctx;
            des3_set_key(keyed, three_keys().data());
            return {(nettle_cipher_func *)(decrypting ? des3_decrypt : des3_encrypt), keyed};
        }
        for (auto *entry = nettle_get_ciphers(); *entry; entry++) {
            const nettle_cipher &found = **entry;
            if ((cipher == "rijndael" ? "aes" : cipher) + key_bits() != found.name) continue;
            void *keyed = context(found.context_size);
            (decrypting ? found.set_decrypt_key : found.set_encrypt_key)(keyed, key.data());
            return {decrypting ? found.decrypt : found.encrypt, keyed};
        }
        return {};
    }
};
