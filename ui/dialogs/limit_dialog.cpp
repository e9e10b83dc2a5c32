#include "models/core/base/text.h"
#include "models/core/controls/settings.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

#include <QCheckBox>

namespace headgate::ui {
namespace {

QString titleOf(LimitKind limitKind, const std::vector<Scope>& scopes) {
    if (scopes.size() > 1) {
        return (limitKind == LimitKind::SiteCap ? QObject::tr("Set the cap of %1 sites")
                                                : QObject::tr("Set the build time-out of %1 sites"))
            .arg(scopes.size());
    }
    return scopes.front() == Scope::site("")
               ? QObject::tr("Set a site's cap")
               : QObject::tr("Set %1").arg(qt(describe(LimitKey{limitKind, scopes.front()})));
}

class LimitDialog final : public FormDialog {
public:
    LimitDialog(ConsoleContext& context, LimitKind limitKind, const std::vector<Scope>& scopes,
                bool temporary)
        : FormDialog(context, "limitDialog", titleOf(limitKind, scopes), tr("Apply")),
          limitKind_(limitKind),
          scopes_(scopes) {
        const LimitKey first{limitKind, scopes.front()};
        const auto [least, most] = rangeOf(limitKind);
        const int current = limitOf(context.session.state(), first).value;

        site_ = add("site", tr("Site"), new SiteField(context.session, ""));
        showField(site_, first.scope == Scope::site(""));
        current_ = addText({})->named("current");
        value_ = add("value", tr("New value"), numberField(least, most, current == unlimited ? 2 : current),
                     qt(capitalised(unitOf(first))) + '.');
        if (most == 1) {
            value_->setSpecialValueText(tr("0: off"));
            value_->setSuffix(tr(": on"));
        }
        span_ = add("span", tr("For"), new SpanField(tr("Until it is changed"), temporary ? "30 min" : ""));
        reason_ = add("reason", tr("Reason"), new ReasonField(context.preferences));
        reset_ = addCheck("reset", tr("Instead, go back to the default"));
        showField(reset_, std::ranges::any_of(scopes, [&](const Scope& scope) {
                      return settingOf(context.session.state(), {limitKind, scope}).value.has_value();
                  }));
        look();

        connect(site_, &QLineEdit::textChanged, this, [this] {
            const Site* site = this->context().session.state().siteNamed(textOf(site_));
            scopes_ = {Scope::site(site ? site->name : textOf(site_))};
            look();
        });
        connect(reset_, &QCheckBox::toggled, value_, &QWidget::setDisabled);
        connect(reset_, &QCheckBox::toggled, span_, &QWidget::setDisabled);
        // Once the other operator's change has been shown, saving again is a decision rather than an
        // accident.
        refused = [this](const Error&) { look(); };
        succeeded = [this](const Receipt&) { reason_->remember(); };
        forecasts = true;
        present([this] { return compose(); });
    }

private:
    /// Notes the values that the operator is now editing from.
    void look() {
        const Session& session = context().session;
        for (const Scope& scope : scopes_) {
            revisions_[scope] = settingOf(session.state(), {limitKind_, scope}).revision;
        }
        const Limit limit = limitOf(session.state(), {limitKind_, scopes_.front()});
        std::vector<std::string> names;
        std::ranges::transform(scopes_, std::back_inserter(names), &Scope::name);
        current_->setText(scopes_.size() > 1 ? qt(listed(names))
                          : limit.value == unlimited
                              ? tr("None is set.")
                              : tr("Now %1 (%2).")
                                    .arg(rangeOf(limitKind_).second > 1 ? QString::number(limit.value)
                                         : limit.value == 0             ? tr("off")
                                                                        : tr("on"),
                                         qt(describeOrigin(session.state(), limit, session.now()))));
    }

    [[nodiscard]] Result<Command> compose() const {
        const auto span = span_->span();
        HEADGATE_TRY(span);
        if (scopes_.front() == Scope::site("")) {
            return fail(Fault::Invalid, "Name the site.");
        }
        const bool reset = reset_->isChecked();
        Together all;
        for (const Scope& scope : scopes_) {
            all.commands.emplace_back(SetLimit{{limitKind_, scope},
                                               reset ? std::nullopt : std::optional(value_->value()),
                                               reset ? std::nullopt : *span,
                                               reason_->reason(),
                                               revisions_.at(scope)});
        }
        return all;
    }

    LimitKind limitKind_;
    std::vector<Scope> scopes_;
    std::map<Scope, int> revisions_;
    SiteField* site_;
    Label* current_;
    QSpinBox* value_;
    SpanField* span_;
    ReasonField* reason_;
    QCheckBox* reset_;
};

} // namespace

void openLimit(ConsoleContext& context, LimitKind limitKind, const std::vector<Scope>& scopes,
               bool temporary) {
    new LimitDialog(context, limitKind, scopes, temporary);
}

} // namespace headgate::ui
