// ndview after the headers of other libraries, with all their macros. This builds as gnu++20, in
// which <complex.h> defines I.

// clang-format off: these come first, as in the programs that use them
// libstdc++ cannot stand all these macros, as the libraries of their own platforms can.
#include <bits/stdc++.h>
#include <immintrin.h>
#include <QtCore/qglobal.h>
#include <QtCore/qobjectdefs.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <complex.h>
#include <sys/sysmacros.h>
#include <termios.h>
#include "foreign_macros.hpp"
// clang-format on

#include "ndview/io/onnx.hpp"
#include "ndview/ndview.hpp"
#include "ndview/sampling.hpp"
#include "ndview/vision.hpp"

#if !defined(slots) || !defined(Complex) || !defined(I) || !defined(check) || !defined(min)
#error "a macro is missing, or was lost"
#endif

int main() {
  const auto x = ndv::arange(6.F).reshape({2, 3});
  const auto loaded = ndv::load_tensor_proto(ndv::save_tensor_proto(x)).tensor.as<float>();
  const auto probabilities = ndv::to_dense(ndv::softmax_stored(ndv::to_csr(loaded)));
  return ndv::argmax(probabilities) == 2 ? 0 : 1;
}
