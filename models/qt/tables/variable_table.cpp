#include "models/core/fleet/variable_edits.h"
#include "models/qt/tables/tables.h"

namespace headgate {

ListModel<VariableView>::Spec variableTable() {
    return {
        .columns =
            {{{"Name", -3}, [](const CellContext&, const VariableView& view) { return nameCell(view.name); }},
             {{"Value", -4},
              [](const CellContext&, const VariableView& view) {
                  return Cell{qt(view.valueInWords()), view.secret ? Tone::Muted : Tone::Normal};
              }},
             {{"From", -3},
              [](const CellContext&, const VariableView& view) { return Cell{qt(view.ownerInWords())}; }},
             {{"Branches", 12},
              [](const CellContext&, const VariableView& view) { return Cell{qt(view.branchesInWords())}; }},
             {{"Set by", 12},
              [](const CellContext&, const VariableView& view) { return Cell{qt(view.setBy)}; }},
             {{"Set", 12, true},
              [](const CellContext& cells, const VariableView& view) {
                  return timeCell(view.setAt, cells.now);
              }},
             {{"Note", -4},
              [](const CellContext&, const VariableView& view) {
                  return Cell{qt(view.remark), Tone::Warning};
              }}},
        .sortColumn = -1,
        .nameOf = [](const VariableView& view) { return view.name + ' ' + describe(view.scope); }};
}

} // namespace headgate
