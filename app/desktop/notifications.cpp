#include "app/desktop/notifications.h"

#include <QDBusConnection>
#include <QDBusMessage>

namespace headgate {

void notifyDesktopOf(Session& session, const QString& environment) {
    QObject::connect(&session, &Session::changed, &session, [environment](const Changes& changes) {
        for (const AuditEntry& entry : changes.of<AuditEntry>()) {
            if (entry.action != "alert" && entry.action != "drained") {
                continue;
            }
            auto call = QDBusMessage::createMethodCall("org.freedesktop.Notifications",
                                                       "/org/freedesktop/Notifications",
                                                       "org.freedesktop.Notifications", "Notify");
            // The body may be read as markup; the title never is.
            call << QStringLiteral("Headgate") << 0U << QStringLiteral("headgate")
                 << QStringLiteral("Headgate · %1").arg(environment)
                 << QString::fromStdString(entry.summary).toHtmlEscaped() << QStringList()
                 << QVariantMap{{"desktop-entry", "headgate"}} << -1;
            QDBusConnection::sessionBus().send(call);
        }
    });
}

} // namespace headgate
