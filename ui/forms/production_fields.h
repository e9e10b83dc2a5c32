#pragma once

#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

#include <QCheckBox>

namespace headgate::ui {

/// The fields that a site and an app both have for production: its conditions, and its own nightly time.
struct ProductionFields {
    template <class Record>
    ProductionFields(FormDialog* dialog, const Record& before, bool shown)
        : require(
              dialog->add("require", QObject::tr("Once CI is green in"),
                          lineField(joined(before.require), QObject::tr("No result; or, say: build, test")))),
          after(
              dialog->add("after", QObject::tr("Once it has worked on"),
                          lineField(qt(before.after), QObject::tr("Nowhere else; or SITE, or SITE:BRANCH")))),
          approval(dialog->addCheck("approval", QObject::tr("Each commit for production needs approval"),
                                    before.approval)),
          nightlyAt(dialog->add("nightlyAt", QObject::tr("Own nightly time"),
                                lineField(qt(before.nightlyAt), QObject::tr("None; or, say: 02:30")))),
          zone(dialog->add("zone", QObject::tr("In the zone"), lineField(qt(before.zone), "UTC"))) {
        for (QWidget* field : std::initializer_list<QWidget*>{require, after, approval, nightlyAt, zone}) {
            dialog->showField(field, shown);
        }
    }

    QLineEdit* require;
    QLineEdit* after;
    QCheckBox* approval;
    QLineEdit* nightlyAt;
    QLineEdit* zone;
};

} // namespace headgate::ui
