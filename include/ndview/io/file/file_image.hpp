// FileImage: a file that is checked and ready to be written, to disk or to memory.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "ndview/io/file/atomic_file.hpp"
#include "ndview/io/file/raw_elements.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Literal bytes and the little-endian elements of tensors, in order. The tensors are not copied,
/// and a format's every check is over before the first byte is written.
class FileImage {
 public:
  void append_bytes(std::string bytes) { parts_.push_back({std::move(bytes), {}}); }

  /// `elements` are not strings. Without an owner, they must outlive this.
  void append_elements(const AnyView& elements, Owner owner = nullptr) {
    parts_.push_back({{}, {elements, std::move(owner)}});
  }

  void append(const FileImage& other) {
    for (const Part& part : other.parts_) parts_.push_back(part);
  }

  /// An error past what can be addressed, which a broadcast view and a header can add up to.
  [[nodiscard]] index_t size_bytes(const char* operation) const {
    index_t size = 0;
    for (const Part& part : parts_) {
      // One of the two is 0.
      const index_t added = std::ssize(part.bytes) + part.elements.size_bytes();
      if (added > PTRDIFF_MAX - size) {
        fail(ErrorKind::overflow, operation, {"the size of the file overflows"});
      }
      size += added;
    }
    return size;
  }

  void save(const char* operation, const FilePath& path) const {
    AtomicFile file(operation, path);
    write_to(file);
    file.commit();
  }

  [[nodiscard]] std::vector<std::byte> to_bytes(const char* operation) const {
    std::vector<std::byte> bytes;
    bytes.reserve(static_cast<std::size_t>(size_bytes(operation)));
    auto append_piece = [&](ByteSpan piece) {
      bytes.insert(bytes.end(), piece.data(), piece.data() + piece.size());
    };
    write_to(append_piece);
    return bytes;
  }

 private:
  struct Part {
    std::string bytes;
    AnyTensor elements;
  };

  template <std::invocable<ByteSpan> Write>
  void write_to(Write& write) const {
    for (const Part& part : parts_) {
      write(text_bytes(part.bytes));
      write_little_endian(part.elements, write);
    }
  }

  std::vector<Part> parts_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
