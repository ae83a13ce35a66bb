// OpenedFile: the contents behind a FileSource, read or mapped.
#pragma once

#include <memory>
#include <utility>

#include "ndview/io/file/file_source.hpp"
#include "ndview/io/file/input_file.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

struct OpenedFile {
  OpenedFile(const Context& operation, const FileSource& source, bool may_map)
      : path(source.path_),
        context(source.is_path_ ? operation.within(path.string()) : operation),
        contents(source.memory_) {
    if (!source.is_path_) return;
    auto file = std::make_unique<InputFile>(context, path);
    const bool maps = may_map && file->suits_mapping();
    contents = maps ? file->map(context) : file->read_all(context);
    if (maps) mapped_file = std::move(file);
  }

  /// Empty for contents that came from memory.
  FilePath path;
  Context context;
  FileContents contents;
  /// Null unless the contents are a mapping.
  std::unique_ptr<InputFile> mapped_file;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
