#include "app/operations/operation.h"

#include <boost/mp11/algorithm.hpp>

namespace headgate::ops {

namespace {

template <class Kind>
void addCommand(std::vector<Operation>& all) {
    if constexpr (requires { Kind::about; }) {
        if constexpr (Kind::about.route.empty()) {
            Kind::forEachForm(
                [&](std::string_view verb, std::string_view route, std::string_view help, const Kind& blank) {
                    About about = Kind::about;
                    std::tie(about.verb, about.route, about.help) = std::tie(verb, route, help);
                    all.push_back(declare(blank, about));
                });
        } else {
            all.push_back(declare<Kind>());
        }
    }
}

} // namespace

const Parameter* Operation::parameter(std::string_view name) const {
    const auto found =
        std::ranges::find(parameters, name, [](const Parameter& each) { return each.field.name; });
    return found == parameters.end() ? nullptr : &*found;
}

void Operation::run(const Values& values, Call& call) const {
    call.guarded([&] {
        FormReader reader(values, FormReader::Naming::Api);
        reader(dryRunField, call.dryRun);
        read(reader)(call);
    });
}

const std::vector<Operation>& allOperations() {
    static const std::vector<Operation> operations = [] {
        std::vector<Operation> all;
        boost::mp11::mp_for_each<boost::mp11::mp_transform<std::type_identity, CommandKinds>>(
            [&]<class Kind>(std::type_identity<Kind>) { addCommand<Kind>(all); });
        for (const auto list :
             {buildQueries, siteQueries, environmentQueries, controlQueries, historyQueries, rolloutQueries,
              metricsQueries, fileOperations, tokenOperations, variableOperations, approvalQueries,
              hookOperations, destinationQueries, incidentQueries}) {
            std::ranges::move(list(), std::back_inserter(all));
        }
        return all;
    }();
    return operations;
}

} // namespace headgate::ops
