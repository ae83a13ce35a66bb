// The panels of an AxisCall.
#pragma once

#include "ndview/engine/axis_call.hpp"
#include "ndview/engine/plan.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

struct AxisPanel {
  PanelShape shape;
  ErasedPanel in;
  ErasedPanel values;
  ErasedPanel indices;
};

template <std::invocable<const AxisPanel&> Work>
void for_each_panel(const AxisCall& call, const Work& work) {
  for_each_panel<3>(
      {call.in, call.values, call.indices}, call.axis, call.executor,
      [&](const PlannedPanel<3>& panel) {
        work(AxisPanel{panel.shape, panel.operands[0], panel.operands[1], panel.operands[2]});
      });
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
