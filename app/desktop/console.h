#pragma once

#include "app/desktop/desktop_keychain.h"
#include "app/service/installation.h"
#include "ui/context/console_context.h"

namespace headgate {

namespace ui {
class MainWindow;
}

/// The program around the window: it opens a database with its engine, and keeps the layout between runs.
class Console final : public QObject {
public:
    explicit Console(Home home);
    ~Console() override;

    /// Replaces the window that is open, if any. `failed` hears why that could not be done.
    void open(const ui::Target& target, const std::function<void(const Error&)>& failed);

    /// The profile that was open last, if it still exists and the environment names no database.
    [[nodiscard]] std::string lastProfile() const;

    /// Null until one is open.
    [[nodiscard]] ui::MainWindow* window() const;
    [[nodiscard]] ui::ConsoleContext& context() const;

private:
    struct Opened;

    Result<> show(const ui::Target& target, const Installation& installation, bool schedule);
    void savePreferences();

    Home home_;
    QVariantMap preferences_;
    QVariantMap saved_;
    QTimer saving_;
    Worker writer_;
    Throttle shrinking_;
    DesktopKeychain keychain_;
    /// Closes its window at once. The scheduler, and the database if this process is its last user, take a
    /// moment to stop, and do so in the background.
    void close(std::unique_ptr<Opened> opened, const std::function<void()>& then = {});

    std::unique_ptr<Opened> opened_;
    std::vector<std::unique_ptr<Opened>> closing_;
    Worker closer_;
};

} // namespace headgate
