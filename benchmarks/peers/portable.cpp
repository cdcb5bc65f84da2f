// Times one of our builds against the libraries that have the same cipher, all held to plain integer code.
//
//   portable CIPHER KEY_BYTES BLOCK_BYTES OUR_LIBRARY SECONDS
//
// Prints "operation, runner, nanoseconds a block" with tabs. A peer that answers differently from ours gets "differs".
#include <botan/hash.h>
#include <cryptopp/cpu.h>
#include <cryptopp/sha.h>
#include <nettle/sha1.h>

#include "libraries.h"

namespace {

constexpr int CHAIN = 256;

struct Runner {
    std::string name;
    std::function<void(uint8_t *)> chain;  // CHAIN blocks, each the output of the one before
};

struct Race : Subject {
    std::string operation;
    std::vector<Runner> runners;

    bool decrypting() const { return operation == "decrypt"; }

    template <class Step> void enter(const std::string &name, Step step) {
        runners.push_back({name, [step](uint8_t *block) {
                               for (int i = 0; i < CHAIN; i++) step(block);
                           }});
    }
};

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
    // Nettle chooses as it is loaded, so portable.py sets NETTLE_FAT_OVERRIDE.
}

void enter_ours(Race &race, void *library) {
    auto setup = (void (*)(void *, const uint8_t *))dlsym(library, ("cm_setup_" + race.operation).c_str());
    auto run = (void (*)(const void *, const uint8_t *, uint8_t *))dlsym(library, ("cm_" + race.operation).c_str());
    void *schedule = race.our_schedule(library, race.operation);
    if (race.operation != "compress") return race.enter("ours", [=](uint8_t *block) { run(schedule, block, block); });
    uint8_t *state = race.key.data();
    race.enter("ours", [=](uint8_t *block) { setup(schedule, state), run(schedule, block, state); });
}

void enter_cryptopp(Race &race) {
    CryptoPP::BlockCipher *cipher = race.in_cryptopp(race.decrypting());
    if (cipher) race.enter("Crypto++", [=](uint8_t *block) { cipher->ProcessBlock(block); });
}

void enter_botan(Race &race) {
    Botan::BlockCipher *cipher = race.in_botan();
    if (!cipher) return;
    if (race.decrypting()) race.enter("Botan", [=](uint8_t *block) { cipher->decrypt_n(block, block, 1); });
    else race.enter("Botan", [=](uint8_t *block) { cipher->encrypt_n(block, block, 1); });
}

void enter_gcrypt(Race &race) {
    const Gcrypt linked{RTLD_DEFAULT};
    size_t size = race.block_bytes;
    gcry_cipher_hd_t ecb = race.in_gcrypt(linked, GCRY_CIPHER_MODE_ECB);
    gcry_cipher_hd_t cbc = race.in_gcrypt(linked, GCRY_CIPHER_MODE_CBC);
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
    NettleCipher cipher = race.in_nettle(race.decrypting());
    if (cipher.run) race.enter("Nettle", [=](uint8_t *block) { cipher.run(cipher.keyed, size, block, block); });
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
        for (size_t i = 0; i < blocks.size(); i++)
            best[i] = std::min(best[i], nanoseconds([&] { race.runners[i].chain(blocks[i].data()); }) / CHAIN);
    } while (Clock::now() < end);
    for (size_t i = 0; i < blocks.size(); i++) {
        std::string figure = blocks[i] == blocks[0] ? std::to_string(best[i]) : "differs";
        printf("%s\t%s\t%s\n", race.operation.c_str(), race.runners[i].name.c_str(), figure.c_str());
    }
}

}  // namespace

int main(int argc, char **argv) {
    void *library = argc == 6 ? dlopen(argv[4], RTLD_NOW) : nullptr;
    if (!library) return fputs("usage: portable CIPHER KEY_BYTES BLOCK_BYTES OUR_LIBRARY SECONDS\n", stderr), 2;
    plain_code_only();
    for (std::string operation : {"encrypt", "decrypt", "compress"}) {
        if (!dlsym(library, ("cm_" + operation).c_str())) continue;
        Race race{{argv[1], random_bytes(std::stoul(argv[2])), std::stoul(argv[3])}, operation, {}};
        enter_ours(race, library);
        if (operation == "compress") enter_hashes(race);
        else enter_cryptopp(race), enter_botan(race), enter_gcrypt(race), enter_nettle(race);
        run(race, random_bytes(race.block_bytes), std::stod(argv[5]));
    }
}
