#include "ui/context/actions.h"
#include "ui/pages/pages.h"

namespace headgate::ui {

namespace {

class ApprovalsPage final : public Page {
public:
    explicit ApprovalsPage(ConsoleContext& shared) : Page(shared, "approvals", tr("Approvals")) {
        view_->setEmptyText(tr("Nothing awaits approval."));
        auto* card = new Card(tr("Awaiting approval"));
        card->addControls(buttons({{"approve", {}}, {"showSite", {}}}));
        card->addTable(view_);
        setLayout(column({card}));
        // The navigation shows how many there are, so they are counted also while the page is out of view.
        connect(&context.session, &Session::replaced, this, [this] { relisting_.poke(); });
        connect(&context.session, &Session::changed, this, [this](const Changes& changes) {
            if (!changes.of<Proposal>().empty() || !changes.of<PullRequest>().empty() ||
                !changes.of<Site>().empty() || (count_ > 0 && !changes.of<Environment>().empty())) {
                relisting_.poke();
            }
        });
        relisting_.poke();
    }

    [[nodiscard]] bool listed() const override { return count_ > 0; }

    [[nodiscard]] int count() const override { return count_; }

    [[nodiscard]] Selection selection(std::size_t /*most*/) const override {
        const auto ids = view_->selectedIds(2);
        const ApprovalView* view = ids.size() > 1 ? nullptr : model_->firstOf(ids);
        return view ? Selection{.sites = {view->site}, .approval = *view} : Selection{};
    }

private:
    void relist() {
        const auto list = [](const State& state, Time) {
            constexpr std::size_t mostListed = 2000;
            std::vector<ApprovalView> all;
            const std::set<SiteId> sites = sitesWithApprovals(state);
            for (auto site = sites.begin(); site != sites.end() && all.size() < mostListed; ++site) {
                std::ranges::move(approvalsOf(state, state.at(*site)), std::back_inserter(all));
            }
            return all;
        };
        context.session.analyse(listing_, list, [this](const std::vector<ApprovalView>& all) {
            count_ = static_cast<int>(all.size());
            model_->setRows(all);
            context.actions->updateEnabled();
        });
    }

    ListModel<ApprovalView>* model_ = new ListModel<ApprovalView>(context.figures, approvalTable(), this);
    TableView* view_ = makeView(model_, "approvalTable", tr("Awaiting approval"), {"approve", "showSite"});
    int count_ = 0;
    LatestJob listing_;
    Throttle relisting_{500ms, [this] { relist(); }};
};

} // namespace

Page* makeApprovalsPage(ConsoleContext& context) {
    return new ApprovalsPage(context);
}

} // namespace headgate::ui
