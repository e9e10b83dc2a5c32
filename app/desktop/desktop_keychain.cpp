#include "app/desktop/desktop_keychain.h"

#include <qt6keychain/keychain.h>

namespace headgate {

QString DesktopKeychain::nameOf(const std::string& key) const {
    return QString::fromStdString(key + " (" + space_ + ")");
}

Result<std::string> DesktopKeychain::lookUp(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto entry = entries_.try_emplace(key).first;
    if (entry->second.secret) {
        return *entry->second.secret;
    }
    if (!std::exchange(entry->second.wanted, true)) {
        QMetaObject::invokeMethod(this, [this, key] { fetch(key); }, Qt::QueuedConnection);
    }
    return fail(Fault::Unavailable,
                "The keychain has not given it. Unlock the keyring, or enter it again on the Settings page.");
}

Result<std::string> DesktopKeychain::lookUpQuietly(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    Entry& entry = entries_[key];
    if (entry.secret) {
        return *entry.secret;
    }
    if (!std::exchange(entry.triedQuietly, true)) {
        QMetaObject::invokeMethod(
            this,
            [this, key] {
                auto* job = new QKeychain::ReadPasswordJob("Headgate");
                job->setKey(nameOf(key));
                connect(job, &QKeychain::Job::finished, this, [this, job, key] {
                    if (job->error() == QKeychain::NoError) {
                        settle(key, job->textData().toStdString());
                    }
                });
                job->start();
            },
            Qt::QueuedConnection);
    }
    return fail(Fault::NotFound, "The keychain has not given its password.");
}

void DesktopKeychain::fetch(const std::string& key, const Answer& done) {
    std::unique_lock lock(mutex_);
    Entry& entry = entries_[key];
    entry.waiting.push_back(done);
    entry.wanted = true;
    if (const auto known = entry.secret) {
        lock.unlock();
        settle(key, known);
        return;
    }
    if (std::exchange(entry.fetching, true)) {
        return;
    }
    lock.unlock();

    auto* job = new QKeychain::ReadPasswordJob("Headgate");
    job->setKey(nameOf(key));
    connect(job, &QKeychain::Job::finished, this, [this, job, key] {
        if (job->error() == QKeychain::NoError) {
            settle(key, job->textData().toStdString());
            return;
        }
        const bool missing = job->error() == QKeychain::EntryNotFound;
        ask_(key,
             missing ? "The keyring is locked, or does not have it."
                     : "This desktop has no keyring to keep it in.",
             [this, key](const auto& typed) { settle(key, typed); });
    });
    job->start();
}

void DesktopKeychain::settle(const std::string& key, const std::optional<std::string>& secret) {
    std::unique_lock lock(mutex_);
    Entry& entry = entries_[key];
    entry.secret = entry.secret ? entry.secret : secret; // One that was stored meanwhile is newer.
    entry.fetching = false;
    const auto waiting = std::exchange(entry.waiting, {});
    const auto known = entry.secret;
    lock.unlock();
    for (const Answer& answer : waiting) {
        if (answer) {
            answer(known);
        }
    }
}

void DesktopKeychain::store(const std::string& key, const std::string& secret,
                            std::function<void(Result<>)> done) {
    {
        const std::scoped_lock lock(mutex_);
        entries_[key].secret = secret;
    }
    auto* job = new QKeychain::WritePasswordJob("Headgate");
    job->setKey(nameOf(key));
    job->setTextData(QString::fromStdString(secret));
    connect(job, &QKeychain::Job::finished, this, [job, key, done = std::move(done)] {
        done(job->error() == QKeychain::NoError
                 ? Result<>()
                 : fail(Fault::Unavailable,
                        "No keyring took the {}, so you will be asked for it at each start.", key));
    });
    job->start();
}

} // namespace headgate
