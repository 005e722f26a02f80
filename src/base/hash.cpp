#include "base/hash.h"

#include <endian.h>

#include <bit>
#include <cstring>

#include "base/crypto.h"

namespace doorbuster {
namespace {

struct SipState {
  uint64_t a, b, c, d;

  void round() {
    a += b;
    b = std::rotl(b, 13) ^ a;
    a = std::rotl(a, 32);
    c += d;
    d = std::rotl(d, 16) ^ c;
    a += d;
    d = std::rotl(d, 21) ^ a;
    c += b;
    b = std::rotl(b, 17) ^ c;
    c = std::rotl(c, 32);
  }

  void absorb(uint64_t word) {
    d ^= word;
    round();
    a ^= word;
  }
};

}  // namespace

uint64_t sip_hash(const HashKey& key, std::string_view bytes) {
  SipState state{.a = key[0] ^ 0x736f6d6570736575U,
                 .b = key[1] ^ 0x646f72616e646f6dU,
                 .c = key[0] ^ 0x6c7967656e657261U,
                 .d = key[1] ^ 0x7465646279746573U};
  uint64_t last = uint64_t{bytes.size()} << 56U;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    uint64_t word = 0;
    std::memcpy(&word, bytes.data(), 8);
    state.absorb(le64toh(word));
  }
  for (size_t i = 0; i < bytes.size(); ++i) last |= uint64_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
  state.absorb(last);
  state.c ^= 0xffU;
  for (int i = 0; i < 3; ++i) state.round();
  return state.a ^ state.b ^ state.c ^ state.d;
}

uint64_t keyed_hash(std::string_view bytes) {
  static const HashKey key{random_number(), random_number()};
  return sip_hash(key, bytes);
}

}  // namespace doorbuster
