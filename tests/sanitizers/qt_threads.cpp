// Linked into headgate and its tests by the tsan preset. Qt is not instrumented, so the sanitizer cannot see
// the locks with which Qt hands work to another thread. These stand in front of Qt's functions, and repeat
// each hand-over with an atomic that it can see.
#include <QObject>
#include <QThreadPool>

#include <atomic>
#include <cstdarg>

#include <dlfcn.h>

namespace {

template <class Function>
Function* original(const char* symbol) {
    return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, symbol));
}

/// Makes what came before it on one thread visible to what comes after it on the next.
void handOver() {
    static std::atomic<int> baton;
    ++baton;
}

class HandedSlot : public QtPrivate::QSlotObjectBase {
public:
    explicit HandedSlot(QSlotObjectBase* slot) : QSlotObjectBase(&HandedSlot::perform), slot_(slot) {}

private:
    static void perform(int what, QSlotObjectBase* self, QObject* receiver, void** arguments,
                        bool* /*equal*/) {
        handOver();
        auto* handed = static_cast<HandedSlot*>(self);
        if (what == Call) {
            handed->slot_->call(receiver, arguments);
        } else if (what == Destroy) {
            handed->slot_->destroyIfLastRef();
            delete handed;
        }
        handOver();
    }

    QSlotObjectBase* slot_;
};

class HandedJob : public QRunnable {
public:
    explicit HandedJob(std::function<void()> work) : work_(std::move(work)) {}

    void run() override {
        handOver();
        std::exchange(work_, {})();
        handOver();
    }

private:
    std::function<void()> work_;
};

} // namespace

bool QMetaObject::invokeMethodImpl(QObject* object, QtPrivate::QSlotObjectBase* slot, Qt::ConnectionType type,
                                   void* ret) {
    auto* handed = new HandedSlot(slot);
    handOver();
    const bool invoked = original<bool(QObject*, QtPrivate::QSlotObjectBase*, Qt::ConnectionType, void*)>(
        "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv")(
        object, handed, type, ret);
    if (type == Qt::BlockingQueuedConnection) {
        handOver();
    }
    return invoked;
}

void QThreadPool::start(std::function<void()> functionToRun, int priority) {
    auto* handed = new HandedJob(std::move(functionToRun));
    handOver();
    start(handed, priority);
}

bool QThreadPool::waitForDone(int msecs) {
    const bool done = original<bool(QThreadPool*, int)>("_ZN11QThreadPool11waitForDoneEi")(this, msecs);
    handOver();
    return done;
}

// The sanitizer takes QProcess's clone, which shares memory, for a fork, and then ignores the calling thread.
extern "C" int clone(int (*start)(void*), void* stack, int flags, void* argument, ...) noexcept {
    va_list rest;
    va_start(rest, argument);
    void* parentId = va_arg(rest, void*);
    va_end(rest);
    return original<int(int (*)(void*), void*, int, void*, ...)>("__clone")(start, stack, flags, argument,
                                                                            parentId, nullptr, nullptr);
}
