// The panels of an AxisCall.
#pragma once

#include "ndview/engine/axis_call.hpp"
#include "ndview/engine/plan.hpp"
#include "ndview/engine/rows.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

struct AxisPanel {
  PanelShape shape;
  ErasedPanel in;
  ErasedPanel values;
  ErasedPanel indices;
};

/// Sets the panel of an operand, where the input `in` is rows. False if it is not contiguous too.
inline bool find_rows_panel(ErasedPanel& panel, const ErasedView& operand, const Layout& in) {
  panel = {static_cast<std::byte*>(operand.data), {1, 1, 0}, operand.element_bytes};
  if (operand.layout == nullptr || operand.layout->rank() == 0) return true;
  const Rows rows = rows_of(*operand.layout);
  if (operand.layout->rank() == in.rank()) panel.steps.block = rows.length;
  return rows.length > 0;
}

NDVIEW_NOINLINE inline void run_axis_panels(const AxisCall& call,
                                            adl_barrier::Callback<const AxisPanel&> work) {
  const Layout& in = *call.in.layout;
  if (const Rows rows = rows_along(in, call.axis); rows.length > 0) {
    AxisPanel panel;
    panel.shape = {rows.count, rows.length, 1};
    if (find_rows_panel(panel.in, call.in, in) && find_rows_panel(panel.values, call.values, in) &&
        find_rows_panel(panel.indices, call.indices, in)) {
      return work(panel);
    }
  }
  for_each_panel<3>(
      {call.in, call.values, call.indices}, call.axis, call.executor,
      [&](const PlannedPanel<3>& panel) {
        work(AxisPanel{panel.shape, panel.operands[0], panel.operands[1], panel.operands[2]});
      });
}

/// Calls `work(panel)` for each panel. A few contiguous rows are one, which takes no plan.
template <std::invocable<const AxisPanel&> Work>
void for_each_panel(const AxisCall& call, const Work& work) {
  run_axis_panels(call, adl_barrier::Callback<const AxisPanel&>(work));
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
