// The C functions through which dlpack_round_trip.py reaches the adapter.
#include <sstream>
#include <string>

#include "interop/samples.hpp"
#include "ndview/interop/dlpack.hpp"

namespace {

/// The one tensor in transit.
ndv::AnyTensor held;

/// Null, or the message of the error that `action` ends in.
template <class Action>
const char* error_of(const Action& action) {
  static std::string message;
  try {
    action();
    return nullptr;
  } catch (const ndv::Error& error) {
    message = error.what();
    return message.c_str();
  }
}

}  // namespace

extern "C" {

const char* take(void* managed, bool is_versioned) {
  return error_of([&] {
    held = is_versioned ? ndv::from_dlpack(static_cast<DLManagedTensorVersioned*>(managed))
                        : ndv::from_dlpack(static_cast<DLManagedTensor*>(managed));
  });
}

const char* give(void** managed, bool is_versioned) {
  return error_of([&] {
    *managed = is_versioned ? static_cast<void*>(ndv::to_dlpack_versioned(held))
                            : static_cast<void*>(ndv::to_dlpack(held));
  });
}

void drop() { held = {}; }

void make_counting_matrix() { held = ndv::test::counting({2, 3}); }

void transpose() { held = held.transpose(); }

const void* address() { return held.data(); }

const char* describe() {
  static std::string description;
  std::ostringstream stream;
  stream << held.dtype() << ' ' << held.shape() << (held.is_read_only() ? " read-only" : "");
  description = stream.str();
  return description.c_str();
}

void read_floats(float* out) {
  for (const float element : held.as<const float>().flat()) *out++ = element;
}
}
