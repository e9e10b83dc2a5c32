#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

namespace headgate::ui {

namespace {

/// A choice whose first entry changes nothing.
QComboBox* addChoice(FormDialog* dialog, const QString& name, const QString& label,
                     const QStringList& choices) {
    auto* box = new QComboBox;
    box->addItems(QStringList{QObject::tr("As each has it")} + choices);
    return dialog->add(name, label, box);
}

std::optional<bool> switchOf(const QComboBox* box) {
    return box->currentIndex() == 0 ? std::nullopt : std::optional(box->currentIndex() == 1);
}

template <class Value>
std::optional<Value> unlessEmpty(Value value) {
    return value.empty() ? std::nullopt : std::optional(std::move(value));
}

} // namespace

void openEditSites(ConsoleContext& context, const std::vector<std::string>& sites) {
    auto* dialog = new FormDialog(context, "sitesDialog", QObject::tr("Edit %1 sites").arg(sites.size()),
                                  QObject::tr("Save"));
    dialog->addText(qt(listed(sites)), Tone::Normal);
    const QString asItIs = QObject::tr("As each has it");
    const QStringList onOrOff{QObject::tr("On"), QObject::tr("Off")};
    QStringList backends;
    for (const auto& [id, backend] : context.session.state().all<Backend>()) {
        backends << (backend.configured ? QStringList{qt(backend.name)} : QStringList());
    }
    auto* team = dialog->add("team", QObject::tr("Team"), teamField(context.session, {}, asItIs));
    auto* backend = addChoice(dialog, "backend", QObject::tr("Built by"), backends);
    auto* url = dialog->add("url", QObject::tr("Served at"), lineField({}, asItIs));
    auto* branches = dialog->add("branches", QObject::tr("Build pushes to"), lineField({}, asItIs));
    auto* nightly = dialog->add("nightly", QObject::tr("Build nightly"), lineField({}, asItIs));
    auto* pushes = addChoice(dialog, "pushes", QObject::tr("Pushes"), onOrOff);
    auto* previews = addChoice(dialog, "previews", QObject::tr("Previews"), onOrOff);
    auto* rollback = addChoice(dialog, "autoRollback", QObject::tr("Automatic rollback"), onOrOff);
    dialog->previewsLive = false;
    dialog->describe = [count = sites.size(), starts = dialog->describe](const Preview& preview) {
        return QObject::tr("Changes all %1 sites, or none of them. ").arg(count) + starts(preview);
    };
    dialog->present([=]() -> Result<Command> {
        SiteFields fields{.backend = unlessEmpty(backend->currentIndex() == 0
                                                     ? std::string()
                                                     : backend->currentText().toStdString()),
                          .nightly = unlessEmpty(wordsOf(nightly)),
                          .branches = unlessEmpty(wordsOf(branches)),
                          .pushes = switchOf(pushes),
                          .previews = switchOf(previews),
                          .team = unlessEmpty(textOf(team)),
                          .url = unlessEmpty(textOf(url)),
                          .autoRollback = switchOf(rollback)};
        if (fields == SiteFields{}) {
            return fail(Fault::Invalid, "Fill in what is to change. The rest stays as each site has it.");
        }
        Together all;
        for (const std::string& site : sites) {
            fields.name = site;
            all.commands.emplace_back(EditSite{fields});
        }
        return all;
    });
}

} // namespace headgate::ui
