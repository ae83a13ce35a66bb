// Results as a picture.
#pragma once

#include <string>
#include <vector>

namespace bench {

struct Bar {
  std::string label;
  double speedup;
  std::string peer;
};

/// Writes an SVG whose bars grow from 1 on a logarithmic axis, so that a loss is as plain as a win.
void write_chart(const std::string& path, const std::string& title, const std::string& subtitle,
                 const std::vector<Bar>& bars);

}  // namespace bench
