#include "fuzz.h"

// The name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  doorbuster::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
