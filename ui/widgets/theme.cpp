#include "ui/widgets/theme.h"

#include "models/core/base/text.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QIcon>
#include <QPalette>

/// Resources in a static library must be asked for, and from outside any namespace.
static void loadResources() {
    Q_INIT_RESOURCE(resources);
}

namespace headgate::ui {
namespace {

Theme dark() {
    return {.window = 0x12151b,
            .panel = 0x1b212b,
            .field = 0x12151b,
            .raised = 0x2a323f,
            .line = 0x29313d,
            .outline = 0x3a4454,
            .selection = 0x233552,
            .accent = 0x2f72d6,
            .text = 0xe8ecf2,
            .muted = 0x98a3b3,
            .faint = 0x626d7d,
            .inProgress = 0x4d9aff,
            .queued = 0x3fb8af,
            .pending = 0x9185d6,
            .warning = 0xf2b33d,
            .danger = 0xff7b72,
            .good = 0x4fb477,
            .warningWash = 0x2e291f,
            .dangerWash = 0x38211f};
}

Theme light() {
    return {.window = 0xf3f5f8,
            .panel = 0xffffff,
            .field = 0xffffff,
            .raised = 0xe7ebf1,
            .line = 0xe0e5ec,
            .outline = 0xc4ccd8,
            .selection = 0xdbe9ff,
            .accent = 0x1f66d0,
            .text = 0x1a2230,
            .muted = 0x5a6677,
            .faint = 0x9aa4b2,
            .inProgress = 0x2276e8,
            .queued = 0x14958b,
            .pending = 0x7565c9,
            .warning = 0x9a5b00,
            .danger = 0xc0322b,
            .good = 0x2e8b50,
            .warningWash = 0xfff3d9,
            .dangerWash = 0xfde7e5};
}

Theme& current() {
    static Theme theme = light();
    return theme;
}

QString styleSheetOf(const Theme& theme) {
    QFile file(":/theme.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    const std::vector<std::pair<QString, QColor>> colours{{"warningWash", theme.warningWash},
                                                          {"dangerWash", theme.dangerWash},
                                                          {"window", theme.window},
                                                          {"panel", theme.panel},
                                                          {"field", theme.field},
                                                          {"raised", theme.raised},
                                                          {"line", theme.line},
                                                          {"outline", theme.outline},
                                                          {"selection", theme.selection},
                                                          {"accent", theme.accent},
                                                          {"text", theme.text},
                                                          {"muted", theme.muted},
                                                          {"faint", theme.faint},
                                                          {"inProgress", theme.inProgress},
                                                          {"warning", theme.warning},
                                                          {"danger", theme.danger}};
    for (const auto& [name, colour] : colours) {
        sheet.replace('@' + name, colour.name());
    }
    return sheet;
}

QPalette paletteOf(const Theme& theme) {
    QPalette palette(theme.panel, theme.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.faint);
    }
    palette.setColor(QPalette::Base, theme.field);
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    palette.setColor(QPalette::Highlight, theme.accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    return palette;
}

/// Sets what does not depend on the theme, and returns whether the desktop is dark.
bool setUpApplication() {
    loadResources();
    // Qt 6.4 has no colour scheme to ask for, so the desktop's palette is judged before we replace it.
    const QPalette desktop = QApplication::palette();
    QApplication::setStyle("Fusion");
    QApplication::setWindowIcon(QIcon(":/headgate.svg"));
    if (QFontDatabase::hasFamily("Inter")) {
        QFont font("Inter");
        font.setPointSizeF(std::max(9.75, QApplication::font().pointSizeF() - 1));
        QApplication::setFont(font);
    }
    return desktop.window().color().lightness() < desktop.windowText().color().lightness();
}

} // namespace

QColor Theme::of(Tone tone) const {
    return std::array{text, muted, inProgress, queued, pending, warning, danger, good}.at(
        static_cast<std::size_t>(tone));
}

const Theme& theme() {
    return current();
}

QColor colourOfSeries(std::size_t series) {
    return std::array{theme().pending, theme().inProgress, theme().queued, QColor(0xd6, 0x7c, 0xb0),
                      theme().faint}
        .at(std::min(series, seriesColours));
}

QColor colourOfInstallation(const QString& name, const QStringList& all) {
    const std::array<QColor, 6> colours{0x7a3fc4, 0x0d7d74, 0x1f66d0, 0xb03a7d, 0x4b7a1e, 0x6b5a3e};
    std::array<bool, colours.size()> taken{};
    for (const QString& each : all + QStringList{name}) {
        // Two consoles that know only their own installation should differ too, so the name decides where it
        // can.
        std::size_t place = each.startsWith("prod", Qt::CaseInsensitive) ? 0
                            : each.startsWith("stag", Qt::CaseInsensitive)
                                ? 1
                                : 2 + stableHashOf(each.toStdString()) % 4;
        for (std::size_t tries = 0; taken.at(place) && tries < colours.size(); ++tries) {
            place = 1 + place % (colours.size() - 1);
        }
        taken.at(place) = true;
        if (each == name) {
            return colours.at(place);
        }
    }
    return {};
}

void applyTheme(const QString& choice) {
    static const bool desktopIsDark = setUpApplication();
    current() = choice == "dark" || (choice != "light" && desktopIsDark) ? dark() : light();
    QApplication::setPalette(paletteOf(current()));
    qApp->setStyleSheet(styleSheetOf(current()));
}

QFont fontOf(double scale, QFont::Weight weight) {
    QFont font = QApplication::font();
    font.setPointSizeF(font.pointSizeF() * scale);
    font.setWeight(weight);
    return font;
}

} // namespace headgate::ui
