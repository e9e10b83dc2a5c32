#pragma once

#include "app/forges/forge_link.h"
#include "models/core/commands/commands.h"
#include "models/core/pushes/ci_results.h"

namespace headgate {

/// Asks one forge about the commits that wait on conditions, one question at a time and at its pace.
class CiReader {
public:
    CiReader(ForgeLink& link, std::function<void(Command)> tell) : link_(link), tell_(std::move(tell)) {}

    /// Takes the questions that are open now. Those for other forges are passed over.
    void setQuestions(const std::vector<CiQuestion>& questions);
    /// Asks one, if one is due.
    void advance();

private:
    struct Open {
        CiQuestion question;
        Duration due{};
        int asked = 0;
    };

    /// Returns whether the forge has answered.
    template <class Value>
    bool conclude(const CiQuestion& question, const ForgeAnswer<Value>& answer);

    ForgeLink& link_;
    std::function<void(Command)> tell_;
    std::map<std::string, Open> open_;
    Duration nextRead_{};
    bool asking_ = false;
};

} // namespace headgate
