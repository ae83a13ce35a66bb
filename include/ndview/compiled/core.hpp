// Messages, slices, printing, the text of numbers, and copying.
#pragma once

#include "ndview/core/layout/copy_bytes.hpp"
#include "ndview/core/layout/slice_parser.hpp"
#include "ndview/core/message_text.hpp"
#include "ndview/core/text/number_text.hpp"
#include "ndview/core/view/print_view.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

template void copy_bytes<1>(void*, const Layout&, const void*, const Layout&);
template void copy_bytes<2>(void*, const Layout&, const void*, const Layout&);
template void copy_bytes<4>(void*, const Layout&, const void*, const Layout&);
template void copy_bytes<8>(void*, const Layout&, const void*, const Layout&);
template void copy_bytes<16>(void*, const Layout&, const void*, const Layout&);

}  // namespace ndv::detail::inline NDVIEW_COMPILED
