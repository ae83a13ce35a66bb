// .npy files, put together without the library's writer.
#pragma once

#include <string>

namespace ndv::test {

inline std::string npy_file(const std::string& dict, const std::string& data = "",
                            char version = 1) {
  std::string file = std::string("\x93NUMPY") + version + '\0';
  for (int i = 0; i < (version == 1 ? 2 : 4); ++i) file += static_cast<char>(dict.size() >> 8 * i);
  return file + dict + data;
}

inline std::string npy_dict(const std::string& descr, const std::string& shape,
                            const std::string& fortran_order = "False") {
  return "{'descr': '" + descr + "', 'fortran_order': " + fortran_order + ", 'shape': " + shape +
         ", }\n";
}

}  // namespace ndv::test
