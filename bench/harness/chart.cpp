#include "harness/chart.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <stdexcept>

#include "harness/table.hpp"

namespace bench {
namespace {

constexpr int width = 900;
constexpr int margin = 16;
constexpr int plot_left = 260;
constexpr int plot_right = 740;
constexpr int plot_top = 84;
constexpr int row_height = 20;
constexpr int bar_height = 14;

/// A logarithmic axis between two powers of two.
struct Axis {
  int first_octave = 0;
  int last_octave = 1;

  void include(double value) {
    first_octave = std::min(first_octave, static_cast<int>(std::floor(std::log2(value))));
    last_octave = std::max(last_octave, static_cast<int>(std::ceil(std::log2(value))));
  }

  [[nodiscard]] int x(double value) const {
    const double fraction = (std::log2(value) - first_octave) / (last_octave - first_octave);
    return static_cast<int>(std::lround(std::lerp(plot_left, plot_right, fraction)));
  }
};

void open_text(std::ostream& svg, int x, int y, const char* style) {
  svg << "<text x='" << x << "' y='" << y << "' class='" << style << "'>";
}

void draw_rectangle(std::ostream& svg, int x, int y, int across, int down, const char* colour) {
  svg << "<rect x='" << x << "' y='" << y << "' width='" << across << "' height='" << down
      << "' fill='" << colour << "'/>\n";
}

void draw_grid(std::ostream& svg, const Axis& axis, int plot_height) {
  for (int octave = axis.first_octave; octave <= axis.last_octave; ++octave) {
    const double value = std::exp2(octave);
    draw_rectangle(svg, axis.x(value), plot_top, 1, plot_height,
                   octave == 0 ? "#59636e" : "#e4e8ec");
    open_text(svg, axis.x(value), plot_top - 6, "tick muted");
    svg << (octave < 0 ? "1/" : "") << std::exp2(std::abs(octave)) << "&#215;</text>\n";
  }
}

void draw_bar(std::ostream& svg, const Axis& axis, const Bar& bar, int top) {
  const int left = axis.x(std::min(1.0, bar.speedup));
  const int right = axis.x(std::max(1.0, bar.speedup));
  const int baseline = top + bar_height;
  draw_rectangle(svg, left, top + ((row_height - bar_height) / 2), right - left, bar_height,
                 bar.speedup >= 1.0 ? "#2f6fbf" : "#d1603d");
  open_text(svg, margin, baseline, "label");
  svg << bar.label << "</text>\n";
  open_text(svg, right + 6, baseline, "label");
  svg << format_number(bar.speedup) << "&#215; <tspan class='muted'>" << bar.peer
      << "</tspan></text>\n";
}

}  // namespace

void write_chart(const std::string& path, const std::string& title, const std::string& subtitle,
                 const std::vector<Bar>& bars) {
  Axis axis;
  for (const Bar& bar : bars) {
    axis.include(bar.speedup);
  }
  const int plot_height = row_height * static_cast<int>(bars.size());
  const int height = plot_top + plot_height + margin;

  std::ofstream svg(path);
  svg << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << height
      << "' viewBox='0 0 " << width << ' ' << height << "'>\n"
      << "<style>\n"
         "text { font-family: Helvetica, Arial, sans-serif; font-size: 12px; fill: #1f2328 }\n"
         ".title { font-size: 16px; font-weight: bold }\n"
         ".muted { fill: #59636e }\n"
         ".tick { text-anchor: middle }\n"
         "</style>\n";
  // An opaque background keeps the text readable on a dark page.
  draw_rectangle(svg, 0, 0, width, height, "#ffffff");
  open_text(svg, margin, 28, "title");
  svg << title << "</text>\n";
  open_text(svg, margin, 48, "muted");
  svg << subtitle << "</text>\n";
  draw_grid(svg, axis, plot_height);
  int top = plot_top;
  for (const Bar& bar : bars) {
    draw_bar(svg, axis, bar, top);
    top += row_height;
  }
  if (!(svg << "</svg>\n" << std::flush)) {
    throw std::runtime_error("cannot write " + path);
  }
}

}  // namespace bench
