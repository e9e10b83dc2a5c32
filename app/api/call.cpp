#include "app/api/call.h"

#include "models/core/commands/context.h"

namespace headgate::http {

Call::Call(Resources& resources, const Request& request, Actor actor, std::string givenArgument,
           Respond respond, std::string givenDatabase)
    : fields(request),
      argument(std::move(givenArgument)),
      database(std::move(givenDatabase)),
      resources_(resources),
      actor_(std::move(actor)),
      respond_(std::move(respond)),
      route_(request.method + ' ' + plainLine(request.target)) {
    if (const std::string key = request.header("idempotency-key");
        request.headers.contains("idempotency-key")) {
        orReject(checkNotEmpty("Idempotency-Key", key));
        if (plainLine(key, 255) != key) {
            Fields::reject("Idempotency-Key", "text of at most 255 bytes");
        }
        idempotencyKey_ = actor_.name + ' ' + key;
    }
}

std::int64_t Call::id() const {
    bool valid = false;
    const std::int64_t number = QByteArray::fromStdString(argument).toLongLong(&valid);
    if (!valid) {
        throw Rejection{refusal(404, fmt::format("{} is not an id, which is a number.", quote(argument)))};
    }
    return number;
}

void Call::guarded(const std::function<void()>& step) const {
    try {
        step();
    } catch (const Rejection& rejection) {
        answer(rejection.response);
    } catch (const StoreError& error) {
        answer(refusal(503, error.what()));
    } catch (const std::exception& error) {
        answer(refusal(500, fmt::format("There is a fault in Headgate: {}.", error.what())));
    }
}

bool Call::dryRun() {
    if (!dryRun_) {
        dryRun_ = fields.flag("dry_run").value_or(false);
    }
    return *dryRun_;
}

void Call::execute(Command command, int status, const std::function<Json(const Receipt&)>& present) {
    status = dryRun() ? 200 : status;
    fields.finish();
    resources_.operations->execute(
        {withKey(std::move(command), idempotencyKey_, route_ + ' ' + fields.fingerprint()), actor_,
         [respond = respond_, status, present, confined = actor_.confined()](Result<Receipt> receipt) {
             if (receipt && confined) {
                 std::ranges::transform(receipt->views, receipt->views.begin(), hidingOthers);
             }
             respond(receipt ? Response{status, dump(present ? present(*receipt) : toJson(*receipt))}
                             : refusal(receipt.error()));
         },
         dryRun()});
}

void Call::inspect(std::function<void(Call&, const State&, Time)> look) {
    fields.finish();
    resources_.operations->inspect([self = shared_from_this(), look = std::move(look)](const State* state,
                                                                                       Time now) {
        self->guarded([&] {
            state ? look(*self, *state, now) : self->answer(refusal(503, "The database is out of reach."));
        });
    });
}

void Call::readOn(Reader& reader, std::function<void(Call&, History&)> work) {
    constexpr int mostWaiting = 200;
    fields.finish();
    if (reader.waiting >= mostWaiting) {
        throw Rejection{refusal(503, "Too many reads are waiting. Try again shortly.")};
    }
    ++reader.waiting;
    reader.worker.post([&reader, self = shared_from_this(), work = std::move(work)] {
        self->guarded([&] { work(*self, self->resources_.history); });
        --reader.waiting;
    });
}

int pageSize(Fields& fields) {
    const int limit = fields.number("limit").value_or(100);
    if (limit < 1 || limit > 1000) {
        Fields::reject("limit", "from 1 to 1000");
    }
    return limit;
}

} // namespace headgate::http
