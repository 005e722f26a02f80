#include "base/crypto.h"

// OpenSSL 3's EVP_MAC allocates and frees a digest context twice per message, which costs more than
// hashing a token. The plain SHA-256 calls that it wraps can be copied by value.
#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "base/check.h"

namespace doorbuster {
namespace {

Digest finish(SHA256_CTX context, std::string_view message) {
  Digest digest;
  SHA256_Update(&context, message.data(), message.size());
  SHA256_Final(reinterpret_cast<unsigned char*>(digest.bytes.data()), &context);
  return digest;
}

SHA256_CTX begin_with_pad(std::string_view key, uint8_t pad) {
  std::array<uint8_t, SHA256_CBLOCK> block{};
  block.fill(pad);
  for (size_t i = 0; i < key.size(); ++i) block.at(i) ^= static_cast<uint8_t>(key[i]);
  SHA256_CTX context;
  SHA256_Init(&context);
  SHA256_Update(&context, block.data(), block.size());
  return context;
}

void fill_randomly(void* bytes, size_t count) {
  check(RAND_bytes(static_cast<unsigned char*>(bytes), static_cast<int>(count)) == 1,
        "the system has randomness");
}

}  // namespace

Digest sha256(std::string_view message) {
  SHA256_CTX context;
  SHA256_Init(&context);
  return finish(context, message);
}

struct Hmac::Pads {
  SHA256_CTX inner;
  SHA256_CTX outer;
};

Hmac::Hmac(std::string_view key) {
  const Digest shortened = sha256(key);
  if (key.size() > SHA256_CBLOCK) key = shortened.view();
  pads_ = std::make_shared<const Pads>(
      Pads{.inner = begin_with_pad(key, 0x36), .outer = begin_with_pad(key, 0x5c)});
}

Digest Hmac::sign(std::string_view message) const {
  return finish(pads_->outer, finish(pads_->inner, message).view());
}

bool same_secret(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

std::string random_bytes(size_t count) {
  std::string bytes(count, '\0');
  fill_randomly(bytes.data(), count);
  return bytes;
}

uint64_t random_number() {
  // Drawn in bulk: one call into OpenSSL costs as much as deciding a purchase.
  thread_local std::array<uint64_t, 256> pool;
  thread_local size_t left = 0;
  if (left == 0) {
    fill_randomly(pool.data(), sizeof pool);
    left = pool.size();
  }
  return pool.at(--left);
}

}  // namespace doorbuster
