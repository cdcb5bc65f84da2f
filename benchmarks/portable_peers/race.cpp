// Times one of our builds against the libraries that have the same cipher, all held to plain integer code.
//
//   race CIPHER KEY_BYTES BLOCK_BYTES OUR_LIBRARY SECONDS
//
// Prints "operation, runner, nanoseconds a block" with tabs. A peer that answers differently from ours gets "differs".
#include <botan/block_cipher.h>
#include <botan/cpuid.h>
#include <botan/hash.h>
#include <cryptopp/cast.h>
#include <cryptopp/cpu.h>
#include <cryptopp/des.h>
#include <cryptopp/mars.h>
#include <cryptopp/rc6.h>
#include <cryptopp/rijndael.h>
#include <cryptopp/serpent.h>
#include <cryptopp/sha.h>
#include <cryptopp/simon.h>
#include <cryptopp/speck.h>
#include <cryptopp/twofish.h>
#include <dlfcn.h>
#include <gcrypt.h>
#include <nettle/des.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha1.h>

#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
#include <random>

namespace {

constexpr int CHAIN = 256;
using Bytes = std::vector<uint8_t>;
using Clock = std::chrono::steady_clock;

struct Runner {
    std::string name;
    std::function<void(uint8_t *)> chain;  // CHAIN blocks, each the output of the one before
};

struct Race {
    std::string cipher, operation;
    Bytes key;
    size_t block_bytes;
    std::vector<Runner> runners;

    bool decrypting() const { return operation == "decrypt"; }
    std::string key_bits() const { return std::to_string(8 * key.size()); }

    template <class Step> void enter(const std::string &name, Step step) {
        runners.push_back({name, [step](uint8_t *block) {
                               for (int i = 0; i < CHAIN; i++) step(block);
                           }});
    }

    Bytes three_keys() const {
        Bytes longer = key;
        if (cipher == "tdes" && key.size() == 16) longer.insert(longer.end(), key.begin(), key.begin() + 8);
        return longer;
    }
};

// Contexts live as long as the process.
void *context(size_t bytes) { return operator new(bytes, std::align_val_t(64)); }

void plain_code_only() {
    using namespace CryptoPP;
    DetectX86Features();
    g_hasSSE2 = g_hasSSSE3 = g_hasSSE41 = g_hasAESNI = g_hasSHA = g_hasAVX = g_hasAVX2 = false;
    using Botan::CPUID;
    for (auto bit : {CPUID::CPUID_SSE2_BIT, CPUID::CPUID_SSSE3_BIT, CPUID::CPUID_AVX2_BIT, CPUID::CPUID_AESNI_BIT,
                     CPUID::CPUID_SHA_BIT})
        CPUID::clear_cpuid_bit(bit);
    gcry_control(GCRYCTL_DISABLE_HWF, "all", nullptr);
    gcry_check_version(nullptr);
    // Nettle chooses as it is loaded, so run.py sets NETTLE_FAT_OVERRIDE.
}

void enter_ours(Race &race, void *library) {
    auto setup = (void (*)(void *, const uint8_t *))dlsym(library, ("cm_setup_" + race.operation).c_str());
    auto run = (void (*)(const void *, const uint8_t *, uint8_t *))dlsym(library, ("cm_" + race.operation).c_str());
    void *schedule = context(*(const size_t *)dlsym(library, "cm_schedule_bytes"));
    setup(schedule, race.key.data());
    if (race.operation != "compress") return race.enter("ours", [=](uint8_t *block) { run(schedule, block, block); });
    uint8_t *state = race.key.data();
    race.enter("ours", [=](uint8_t *block) { setup(schedule, state), run(schedule, block, state); });
}

template <class Cipher> CryptoPP::BlockCipher *direction(bool decrypting) {
    if (decrypting) return new typename Cipher::Decryption;
    return new typename Cipher::Encryption;
}

void enter_cryptopp(Race &race) {
    using namespace CryptoPP;
    const std::map<std::string, BlockCipher *(*)(bool)> makers = {
        {"rijndael", direction<Rijndael>}, {"rc6", direction<RC6>},           {"mars", direction<MARS>},
        {"serpent", direction<Serpent>},   {"twofish", direction<Twofish>},   {"cast256", direction<CAST256>},
        {"des", direction<DES>},           {"tdes", direction<DES_EDE3>},     {"speck64", direction<SPECK64>},
        {"speck128", direction<SPECK128>}, {"simon64", direction<SIMON64>},   {"simon128", direction<SIMON128>},
    };
    if (!makers.count(race.cipher)) return;
    BlockCipher *cipher = makers.at(race.cipher)(race.decrypting());
    Bytes key = race.three_keys();
    cipher->SetKey(key.data(), key.size());
    race.enter("Crypto++", [=](uint8_t *block) { cipher->ProcessBlock(block); });
}

void enter_botan(Race &race) {
    const std::map<std::string, std::string> names = {
        {"rijndael", "AES-" + race.key_bits()}, {"serpent", "Serpent"}, {"twofish", "Twofish"}, {"cast256", "CAST-256"},
        {"des", "DES"}, {"tdes", "TripleDES"}, {"misty1", "MISTY1"},
    };
    if (!names.count(race.cipher)) return;
    Botan::BlockCipher *cipher = Botan::BlockCipher::create_or_throw(names.at(race.cipher)).release();
    cipher->set_key(race.key);
    if (race.decrypting()) race.enter("Botan", [=](uint8_t *block) { cipher->decrypt_n(block, block, 1); });
    else race.enter("Botan", [=](uint8_t *block) { cipher->encrypt_n(block, block, 1); });
}

void enter_gcrypt(Race &race) {
    const std::map<std::string, std::string> names = {
        {"rijndael", "AES" + race.key_bits()}, {"serpent", "SERPENT" + race.key_bits()}, {"twofish", "TWOFISH"},
        {"des", "DES"}, {"tdes", "3DES"},
    };
    if (!names.count(race.cipher)) return;
    Bytes key = race.three_keys();
    size_t size = race.block_bytes;
    auto open = [&](int mode) {
        gcry_cipher_hd_t handle;
        if (gcry_cipher_open(&handle, gcry_cipher_map_name(names.at(race.cipher).c_str()), mode, 0)) abort();
        return gcry_cipher_setkey(handle, key.data(), key.size()) ? nullptr : handle;  // no 192-bit Twofish
    };
    gcry_cipher_hd_t ecb = open(GCRY_CIPHER_MODE_ECB), cbc = open(GCRY_CIPHER_MODE_CBC);
    if (!ecb) return;
    auto run = race.decrypting() ? gcry_cipher_decrypt : gcry_cipher_encrypt;
    race.enter("libgcrypt", [=](uint8_t *block) { run(ecb, block, size, nullptr, 0); });
    if (race.decrypting()) return;
    // Its calls are dear. CBC over zeros is the same chain in one call.
    race.runners.push_back({"libgcrypt CBC", [=](uint8_t *block) {
                                static uint8_t zeros[16 * CHAIN], out[16 * CHAIN];
                                gcry_cipher_setiv(cbc, block, size);
                                gcry_cipher_encrypt(cbc, out, size * CHAIN, zeros, size * CHAIN);
                                memcpy(block, out + size * (CHAIN - 1), size);
                            }});
}

void enter_nettle(Race &race) {
    size_t size = race.block_bytes;
    auto enter = [&](auto run, auto *keyed) {
        race.enter("Nettle", [=](uint8_t *block) { run(keyed, size, block, block); });
    };
    if (race.cipher == "des") {
        auto *keyed = new des_ctx;
        des_set_key(keyed, race.key.data());
        enter(race.decrypting() ? des_decrypt : des_encrypt, keyed);
    } else if (race.cipher == "tdes") {
        auto *keyed = new des3_ctx;
        des3_set_key(keyed, race.three_keys().data());
        enter(race.decrypting() ? des3_decrypt : des3_encrypt, keyed);
    }
    std::string name = (race.cipher == "rijndael" ? "aes" : race.cipher) + race.key_bits();
    for (auto *entry = nettle_get_ciphers(); *entry; entry++) {
        const nettle_cipher &cipher = **entry;
        if (name != cipher.name) continue;
        void *keyed = context(cipher.context_size);
        (race.decrypting() ? cipher.set_decrypt_key : cipher.set_encrypt_key)(keyed, race.key.data());
        enter(race.decrypting() ? cipher.decrypt : cipher.encrypt, keyed);
    }
}

// The libraries keep the chaining value to themselves, so these runners leave the block alone and are not compared.
void enter_hashes(Race &race) {
    auto *cryptopp = new CryptoPP::SHA1;
    race.enter("Crypto++", [=](uint8_t *block) { cryptopp->Update(block, 64); });
    auto *botan = Botan::HashFunction::create_or_throw("SHA-1").release();
    race.enter("Botan", [=](uint8_t *block) { botan->update(block, 64); });
    gcry_md_hd_t gcrypt;
    if (gcry_md_open(&gcrypt, GCRY_MD_SHA1, 0)) abort();
    race.enter("libgcrypt", [=](uint8_t *block) { gcry_md_write(gcrypt, block, 64); });
    auto *state = new uint32_t[5]();
    race.enter("Nettle", [=](uint8_t *block) { nettle_sha1_compress(state, block); });
}

// The runners take turns, and each keeps its best time.
void run(const Race &race, const Bytes &start, double seconds) {
    std::vector<Bytes> blocks(race.runners.size(), start);
    std::vector<double> best(race.runners.size(), 1e9);
    auto end = Clock::now() + std::chrono::duration<double>(seconds);
    do {
        for (size_t i = 0; i < blocks.size(); i++) {
            auto before = Clock::now();
            race.runners[i].chain(blocks[i].data());
            std::chrono::duration<double, std::nano> taken = Clock::now() - before;
            best[i] = std::min(best[i], taken.count() / CHAIN);
        }
    } while (Clock::now() < end);
    for (size_t i = 0; i < blocks.size(); i++) {
        std::string figure = blocks[i] == blocks[0] ? std::to_string(best[i]) : "differs";
        printf("%s\t%s\t%s\n", race.operation.c_str(), race.runners[i].name.c_str(), figure.c_str());
    }
}

Bytes random_bytes(size_t count) {
    static std::mt19937 chance(1998);
    Bytes bytes(count);
    for (uint8_t &byte : bytes) byte = uint8_t(chance());
    return bytes;
}

}  // namespace

int main(int argc, char **argv) {
    void *library = argc == 6 ? dlopen(argv[4], RTLD_NOW) : nullptr;
    if (!library) return fputs("usage: race CIPHER KEY_BYTES BLOCK_BYTES OUR_LIBRARY SECONDS\n", stderr), 2;
    plain_code_only();
    for (std::string operation : {"encrypt", "decrypt", "compress"}) {
        if (!dlsym(library, ("cm_" + operation).c_str())) continue;
        Race race{argv[1], operation, random_bytes(std::stoul(argv[2])), std::stoul(argv[3]), {}};
        enter_ours(race, library);
        if (operation == "compress") enter_hashes(race);
        else enter_cryptopp(race), enter_botan(race), enter_gcrypt(race), enter_nettle(race);
        run(race, random_bytes(race.block_bytes), std::stod(argv[5]));
    }
}
