#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/controls/windows.h"
#include "models/core/state/repositories.h"
#include "models/qt/tables/tables.h"

namespace headgate {
namespace {

template <class Row>
Column<Row> whenColumn() {
    return {{"When", 15},
            [](const CellContext& cells, const Row& row) { return timeCell(row.at, cells.now); },
            byId};
}

template <class Row, std::string Row::* Text>
Column<Row> textColumn(const QString& title, int width) {
    return {{title, width},
            [](const CellContext&, const Row& row) { return Cell{qt(row.*Text)}; },
            [](const CellContext&, const Row& row) { return SortKey{.text = foldCase(row.*Text)}; }};
}

template <class Row, auto Value>
Column<Row> enumColumn(const QString& title, int width) {
    return {{title, width},
            [](const CellContext&, const Row& row) { return Cell{qt(nameOf(std::invoke(Value, row)))}; },
            [](const CellContext&, const Row& row) {
                return SortKey{static_cast<int>(std::invoke(Value, row))};
            }};
}

Cell effectOf(const CellContext& cells, const Control& control) {
    const Load load = cells.state.load(control.scope);
    switch (control.kind()) {
    case ControlKind::Drain:
        return load.inProgress == 0
                   ? Cell{qt(fmt::format("Idle; {} waiting", load.waiting())), Tone::Warning}
                   : Cell{qt(fmt::format("{} still in progress", load.inProgress)), Tone::Warning};
    case ControlKind::Override:
        return {qt(fmt::format("Set to {}", control.get<effect::Override>().value))};
    case ControlKind::Ramp:
        return {qt(
            fmt::format("{} a minute; {} waiting", control.get<effect::Ramp>().perMinute, load.waiting()))};
    case ControlKind::Backlog:
        return {qt(fmt::format("{} more an hour; {} waiting", control.get<effect::Backlog>().perHour,
                               load.waiting()))};
    case ControlKind::Restore:
        return {"Holding what the backup had", Tone::Warning};
    case ControlKind::Pin:
        return {qt(fmt::format("Keeps {} on {}", control.get<effect::Pin>().branch,
                               shortCommit(control.get<effect::Pin>().commit))),
                Tone::Warning};
    case ControlKind::Halt:
        return {"Stopped itself after failures", Tone::Danger};
    case ControlKind::Hold:
        return {"Bulk work keeps each live commit", Tone::Warning};
    case ControlKind::Cancel:
    case ControlKind::Promote:
        return {qt(fmt::format("{} of {} builds done", control.sweep().done, control.sweep().total))};
    case ControlKind::Window:
        if (control.freezesProduction()) {
            return {"Holding production branches", Tone::Warning};
        }
        break;
    case ControlKind::Pause:
        break;
    }
    return {qt(fmt::format("Holding {}", counted(static_cast<std::size_t>(load.waiting()), "build"))),
            Tone::Warning};
}

} // namespace

TableSpec<Control> controlTable() {
    return {
        .columns = {{{.title = "Id", .width = 4, .holdsIds = true},
                     [](const CellContext&, const Control& control) {
                         return Cell{QString::number(control.id.value), Tone::Muted};
                     }},
                    enumColumn<Control, &Control::kind>("Kind", 10),
                    {{"Of", -3},
                     [](const CellContext&, const Control& control) {
                         if (control.kind() == ControlKind::Halt || control.kind() == ControlKind::Hold) {
                             return Cell{qt(control.as<effect::Halt>()
                                                ? control.get<effect::Halt>().work
                                                : control.get<effect::Hold>().rolloutName),
                                         Tone::Normal, qt(capitalised(nounFor(control)))};
                         }
                         return Cell{qt(control.limitKind()
                                            ? describe(LimitKey{*control.limitKind(), control.scope})
                                            : describe(control.scope))};
                     }},
                    {{"Effect", -3}, effectOf},
                    textColumn<Control, &Control::owner>("Owner", 12),
                    textColumn<Control, &Control::reason>("Reason", -4),
                    {{"Began", 14, true},
                     [](const CellContext& cells, const Control& control) {
                         return timeCell(control.createdAt, cells.now);
                     },
                     byId},
                    {{"Time left", 11, true},
                     [](const CellContext& cells, const Control& control) {
                         return control.expiresAt ? Cell{qt(describe(*control.expiresAt - cells.now)),
                                                         Tone::Normal, exactTime(*control.expiresAt)}
                                                  : Cell{"no end", Tone::Muted};
                     },
                     [](const CellContext&, const Control& control) { return timeKey(control.expiresAt); }}},
        .sortColumn = 6,
        .showsPast = false};
}

TableSpec<Window> windowTable() {
    return {.columns = {textColumn<Window, &Window::name>("Window", -2),
                        {{"On", -3},
                         [](const CellContext&, const Window& window) {
                             return Cell{qt(describeScope(window))};
                         }},
                        {{"When", -4},
                         [](const CellContext& cells, const Window& window) {
                             return Cell{qt(describeTimes(window, cells.state))};
                         }},
                        {{"Now", 20},
                         [](const CellContext& cells, const Window& window) {
                             return Cell{qt(standingOf(cells.state, window, cells.now)),
                                         openingOf(cells.state, window) ? Tone::Warning : Tone::Normal,
                                         window.coming.empty()
                                             ? QString()
                                             : "Next from " + exactTime(window.coming.front())};
                         },
                         [](const CellContext& cells, const Window& window) {
                             return timeKey(openingOf(cells.state, window) || window.coming.empty()
                                                ? Time()
                                                : window.coming.front());
                         }},
                        textColumn<Window, &Window::owner>("Owner", 12),
                        textColumn<Window, &Window::reason>("Reason", -3)},
            .sortColumn = 3,
            .showsPast = false};
}

TableSpec<AuditEntry> auditTable() {
    return {.columns =
                {whenColumn<AuditEntry>(),
                 {{"Who", 16},
                  [](const CellContext&, const AuditEntry& entry) {
                      return Cell{qt(whoOf(entry)), Tone::Normal,
                                  qt(fmt::format("{}, by {}", whoOf(entry), nameOf(entry.via)))};
                  },
                  [](const CellContext&, const AuditEntry& entry) { return SortKey{.text = entry.actor}; }},
                 {{"Action", 14},
                  [](const CellContext&, const AuditEntry& entry) {
                      return Cell{qt(entry.action), entry.action == "alert" ? Tone::Warning : Tone::Muted};
                  },
                  [](const CellContext&, const AuditEntry& entry) { return SortKey{.text = entry.action}; }},
                 textColumn<AuditEntry, &AuditEntry::summary>("What", -7),
                 textColumn<AuditEntry, &AuditEntry::reason>("Why", -3)},
            .sortOrder = Qt::DescendingOrder};
}

TableSpec<PassRun> passRunTable() {
    return {.columns = {whenColumn<PassRun>(), enumColumn<PassRun, &PassRun::pass>("Pass", 10),
                        textColumn<PassRun, &PassRun::actor>("By", 11),
                        textColumn<PassRun, &PassRun::summary>("Result", -1)},
            .sortOrder = Qt::DescendingOrder};
}

CommitFacts factsOf(const State& state, const Delivery& delivery) {
    const KnownCommit* known =
        delivery.repositoryId ? knownCommit(state, *delivery.repositoryId, delivery.after) : nullptr;
    return known ? known->facts : CommitFacts{};
}

TableSpec<Delivery> deliveryTable(const SiteId* site) {
    const auto whyNot = [site](const CellContext& cells, const Delivery& delivery) {
        const Site* asked = site ? cells.state.find(*site) : nullptr;
        return asked ? delivery.whyNotOn(asked->name) : nullptr;
    };
    return {.columns = {whenColumn<Delivery>(),
                        dispensable(textColumn<Delivery, &Delivery::forge>("From", 8)),
                        textColumn<Delivery, &Delivery::repository>("Repository", -4),
                        textColumn<Delivery, &Delivery::branch>("Branch", -3),
                        {{"Commit", -4},
                         [](const CellContext& cells, const Delivery& delivery) {
                             const CommitFacts facts = factsOf(cells.state, delivery);
                             const QString text =
                                 qt(shortCommit(delivery.after, "") + "  " + facts.subject).trimmed();
                             return Cell{text, Tone::Normal,
                                         (qt(delivery.after) + '\n' + qt(facts.subject)).trimmed()};
                         }},
                        {{.title = "Author", .width = 14, .dispensable = true},
                         [](const CellContext& cells, const Delivery& delivery) {
                             return Cell{qt(factsOf(cells.state, delivery).author)};
                         }},
                        {{"Verdict", 9},
                         [whyNot](const CellContext& cells, const Delivery& delivery) {
                             return Cell{
                                 qt(nameOf(whyNot(cells, delivery) ? Verdict::Ignored : delivery.verdict)),
                                 delivery.verdict == Verdict::Refused ? Tone::Warning : Tone::Normal};
                         },
                         [](const CellContext&, const Delivery& delivery) {
                             return SortKey{static_cast<int>(delivery.verdict)};
                         }},
                        {{"Result", -7},
                         [whyNot](const CellContext& cells, const Delivery& delivery) {
                             const std::string* why = whyNot(cells, delivery);
                             return Cell{qt(why ? "Not built here: " + *why : delivery.result)};
                         }}},
            .sortOrder = Qt::DescendingOrder};
}

TableSpec<Token> tokenTable() {
    return {.columns = {textColumn<Token, &Token::name>("Name", -2),
                        enumColumn<Token, &Token::role>("Role", 11),
                        {{"For", -2},
                         [](const CellContext&, const Token& token) {
                             return Cell{qt(describe(token.scope) + (token.readsLogs ? ", with logs" : ""))};
                         }},
                        textColumn<Token, &Token::createdBy>("Created by", -2),
                        {{"Created", 15, true},
                         [](const CellContext& cells, const Token& token) {
                             return timeCell(token.createdAt, cells.now);
                         },
                         byId}},
            .showsPast = false};
}

} // namespace headgate
