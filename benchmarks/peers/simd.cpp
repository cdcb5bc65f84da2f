// Times our builds and the libraries on one buffer of 16 KiB, in place, each library in all its parallel modes.
//
//   simd 512|256 NEWER_GCRYPT|- SECONDS [CIPHER KEY_BYTES BLOCK_BYTES ROUNDS OUR_LIBRARY]...
//
// With 256, AVX-512 and GFNI are switched off. Prints "cipher, key bits, runner, mode, cycles a byte" with tabs.
// It stops if a library's ECB answers differently from ours.
#include <botan/version.h>
#include <cryptopp/modes.h>
#include <nettle/version.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

#include "libraries.h"

namespace {

constexpr size_t BYTES = 16 << 10;
constexpr double TRIAL_NANOSECONDS = 20e3;
alignas(64) uint8_t buffer[BYTES];

struct Runner {
    std::string name, mode;
    std::function<void()> pass;  // over the whole buffer
    double best = 1e12;          // nanoseconds

    bool is_peer() const { return name != "ours" && name != "limit"; }

    // The first pass brings tables and code back into the caches.
    void trial() {
        int passes = 1 + int(TRIAL_NANOSECONDS / best);
        pass();
        best = std::min(best, nanoseconds([&] { for (int i = 0; i < passes; i++) pass(); }) / passes);
    }
};

struct Race : Subject {
    std::vector<Runner> runners;

    void enter(const std::string &name, const std::string &mode, bool decrypting, std::function<void()> pass) {
        runners.push_back({name, mode + (decrypting ? " decrypt" : " encrypt"), pass});
    }
};

void enter_ours(Race &race, void *library, bool decrypting) {
    using Bulk = void(const void *, const uint8_t *, uint8_t *, size_t);
    std::string operation = decrypting ? "decrypt" : "encrypt";
    auto run = (Bulk *)dlsym(library, ("cm_" + operation + "_blocks").c_str());
    void *schedule = race.our_schedule(library, operation);
    size_t blocks = BYTES / race.block_bytes;
    race.enter("ours", "ECB", decrypting, [=] { run(schedule, buffer, buffer, blocks); });
}

void enter_cryptopp(Race &race, bool decrypting) {
    CryptoPP::BlockCipher *cipher = race.in_cryptopp(decrypting);
    if (!cipher) return;
    int version = CryptoPP::LibraryVersion();
    std::string name = "Crypto++ " + std::to_string(version / 100) + "." + std::to_string(version / 10 % 10);
    auto enter = [&](const char *mode, CryptoPP::StreamTransformation *stream) {
        race.enter(name, mode, decrypting, [=] { stream->ProcessData(buffer, buffer, BYTES); });
    };
    enter("ECB", new CryptoPP::ECB_Mode_ExternalCipher::Encryption(*cipher));
    if (decrypting) enter("CBC", new CryptoPP::CBC_Mode_ExternalCipher::Decryption(*cipher, buffer));
    else enter("CTR", new CryptoPP::CTR_Mode_ExternalCipher::Encryption(*cipher, buffer));
}

// Its modes are all built on these two calls.
void enter_botan(Race &race, bool decrypting) {
    Botan::BlockCipher *cipher = race.in_botan();
    size_t blocks = BYTES / race.block_bytes;
    auto run = decrypting ? &Botan::BlockCipher::decrypt_n : &Botan::BlockCipher::encrypt_n;
    if (cipher) race.enter("Botan " + Botan::short_version_string(), "ECB", decrypting,
                           [=] { (cipher->*run)(buffer, buffer, blocks); });
}

void enter_gcrypt(Race &race, const Gcrypt &gcrypt, bool decrypting) {
    std::map<std::string, int> modes = {
        {"ECB", GCRY_CIPHER_MODE_ECB}, {"OCB", GCRY_CIPHER_MODE_OCB}, {"XTS", GCRY_CIPHER_MODE_XTS}};
    if (decrypting) modes.insert({{"CBC", GCRY_CIPHER_MODE_CBC}, {"CFB", GCRY_CIPHER_MODE_CFB}});
    else modes["CTR"] = GCRY_CIPHER_MODE_CTR;
    auto run = decrypting ? gcrypt.cipher_decrypt : gcrypt.cipher_encrypt;
    std::string version = gcrypt.check_version(nullptr);
    for (auto [mode, number] : modes) {
        gcry_cipher_hd_t handle = race.in_gcrypt(gcrypt, number);
        if (!handle) continue;
        if (mode == "OCB") gcrypt.cipher_setiv(handle, buffer, 12);
        race.enter("libgcrypt " + version.substr(0, version.find('-')), mode, decrypting, [=] {
            if (run(handle, buffer, BYTES, nullptr, 0)) give_up("libgcrypt refuses a call");
        });
    }
}

void enter_nettle(Race &race, bool decrypting) {
    NettleCipher cipher = race.in_nettle(decrypting);
    auto name = "Nettle " + std::to_string(nettle_version_major()) + "." + std::to_string(nettle_version_minor());
    if (cipher.run) race.enter(name, "ECB", decrypting, [=] { cipher.run(cipher.keyed, BYTES, buffer, buffer); });
}

void enter_openssl(Race &race, bool decrypting) {
    const std::map<std::string, std::string> names = {
        {"rijndael", "AES-" + race.key_bits()}, {"des", "DES"}, {"tdes", "DES-EDE3"}};
    if (!names.count(race.cipher)) return;
    for (std::string mode : {"ECB", decrypting ? "CBC" : "CTR"}) {
        EVP_CIPHER *cipher = EVP_CIPHER_fetch(nullptr, (names.at(race.cipher) + "-" + mode).c_str(), nullptr);
        if (!cipher) continue;
        EVP_CIPHER_CTX *keyed = EVP_CIPHER_CTX_new();
        EVP_CipherInit_ex2(keyed, cipher, race.three_keys().data(), buffer, !decrypting, nullptr);
        EVP_CIPHER_CTX_set_padding(keyed, 0);
        race.enter(std::string("OpenSSL ") + OpenSSL_version(OPENSSL_VERSION_STRING), mode, decrypting, [=] {
            int written = 0;
            if (!EVP_CipherUpdate(keyed, buffer, &written, buffer, BYTES) || written != BYTES)
                give_up("OpenSSL refuses a call");
        });
    }
}

// As many AES instructions as the buffer needs, and nothing else. Sixteen chains keep every AES unit busy.
#define AES_CHAINS(prefix) \
    ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n vaesenc %%" prefix "\\n, %%" prefix "\\n, %%" prefix "\\n\n .endr"
#define CHAIN_REGISTERS "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", \
    "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"

void only_aes_instructions(int vector_bits, int rounds) {
    int turns = rounds * int(BYTES) * 8 / vector_bits / 16;
    if (vector_bits == 512) while (turns--) asm volatile(AES_CHAINS("zmm") ::: CHAIN_REGISTERS);
    else while (turns--) asm volatile(AES_CHAINS("ymm") ::: CHAIN_REGISTERS);
    asm volatile("vzeroupper");
}

void insist_on_equal_answers(const Race &race) {
    Bytes given = random_bytes(BYTES);
    std::map<std::string, Bytes> ours;
    for (const Runner &runner : race.runners) {
        if (runner.mode.rfind("ECB", 0) != 0) continue;
        memcpy(buffer, given.data(), BYTES);
        runner.pass();
        Bytes answer(buffer, buffer + BYTES);
        if (ours.emplace(runner.mode, answer).first->second != answer)
            give_up(race.cipher + ": " + runner.name + " differs from ours in " + runner.mode);
    }
}

// A 64-bit multiplication takes three cycles.
double nanoseconds_a_cycle() {
    constexpr int CHAIN = 20000;
    uint64_t x = 3;
    return nanoseconds([&] { for (int i = 0; i < CHAIN; i++) asm volatile("imul %0, %0" : "+r"(x)); }) / (3 * CHAIN);
}

// All take turns for the whole time, so that a busy spell spares none. After the first quarter, a peer that needs over
// twice the time of the fastest gives its turns to the others.
double run(std::vector<Race> &races, double seconds) {
    double cycle = 1e9;
    for (double spent = 0; spent < seconds;) {
        spent += 1e-9 * nanoseconds([&] {
            for (Race &race : races) {
                double fastest = 1e12;
                for (const Runner &runner : race.runners)
                    if (runner.is_peer()) fastest = std::min(fastest, runner.best);
                for (Runner &runner : race.runners)
                    if (spent < seconds / 4 || !runner.is_peer() || runner.best < 2 * fastest) runner.trial();
                cycle = std::min(cycle, nanoseconds_a_cycle());
            }
        });
    }
    return cycle;
}

std::vector<Gcrypt> load_gcrypts(const std::string &newer, int vector_bits) {
    std::vector<Gcrypt> gcrypts = {{dlopen("libgcrypt.so.20", RTLD_NOW)}};
    if (newer != "-") {
        void *library = dlmopen(LM_ID_NEWLM, newer.c_str(), RTLD_NOW);
        if (!library) give_up(dlerror());
        gcrypts.push_back({library});
        if (!gcrypts.back().control) give_up(newer + " is not libgcrypt");
    }
    for (const Gcrypt &gcrypt : gcrypts) {
        // A version that does not know these names has no such code.
        for (const char *feature : {"intel-avx512", "intel-gfni"})
            if (vector_bits < 512) gcrypt.control(GCRYCTL_DISABLE_HWF, feature, nullptr);
        gcrypt.check_version(nullptr);
    }
    return gcrypts;
}

}  // namespace

int main(int argc, char **argv) {
    if (argc < 9 || argc % 5 != 4) give_up("usage: see the top of simd.cpp");
    int vector_bits = std::stoi(argv[1]);
    std::vector<Gcrypt> gcrypts = load_gcrypts(argv[2], vector_bits);
    // Crypto++ and Nettle have no AVX-512, and OpenSSL chooses as it is loaded, so simd.py sets OPENSSL_ia32cap.
    if (vector_bits < 512) Botan::CPUID::clear_cpuid_bit(Botan::CPUID::CPUID_AVX512F_BIT);
    OSSL_PROVIDER_try_load(nullptr, "legacy", 1);  // for DES

    std::vector<Race> races;
    for (char **field = argv + 4; *field; field += 5) {
        Race race{{field[0], random_bytes(std::stoul(field[1])), std::stoul(field[2])}, {}};
        void *library = dlopen(field[4], RTLD_NOW);
        if (!library) give_up(dlerror());
        for (bool decrypting : {false, true}) {
            enter_ours(race, library, decrypting);
            for (auto enter : {enter_cryptopp, enter_botan, enter_nettle, enter_openssl}) enter(race, decrypting);
            for (const Gcrypt &gcrypt : gcrypts) enter_gcrypt(race, gcrypt, decrypting);
        }
        if (int rounds = std::stoi(field[3]); race.cipher == "rijndael" && __builtin_cpu_supports("vaes"))
            race.enter("limit", "AES", false, [=] { only_aes_instructions(vector_bits, rounds); });
        insist_on_equal_answers(race);
        races.push_back(race);
    }
    double cycle = run(races, std::stod(argv[3]));
    for (const Race &race : races)
        for (const Runner &runner : race.runners)
            printf("%s\t%s\t%s\t%s\t%f\n", race.cipher.c_str(), race.key_bits().c_str(), runner.name.c_str(),
                   runner.mode.c_str(), runner.best / cycle / BYTES);
}
