#include "models/logs/signs.h"

#include "models/logs/log_pattern.h"

#include <algorithm>
#include <vector>

namespace headgate {

namespace {

struct LogSign {
    int weight;
    LogPattern pattern;
    LineRole role;

    LogSign(int itsWeight, std::string_view source, LineRole itsRole = LineRole::Other)
        : weight(itsWeight), pattern(source), role(itsRole) {}
};

/// In each table only the first sign that fits a line counts.
using LogSigns = std::vector<LogSign>;

/// Tools put these before every line that they pass on: times, steps of Docker, names and levels.
const LogPattern& logLinePrefix() {
    static const LogPattern prefix(
        R"(^((\[?(\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d?:\d\d:\d\d[\d.,]*(Z| [AP]M)?\]?:?|#\d+( \d+\.\d+)?)"
        R"(|\d+\.\d{3}|\[(?i:error|info|exec|java|javac|junit)\]|npm (ERR!|error)|remote:)"
        R"(|[\w.-]+[_-]\d+ +\||#|>>|▸|\[cause\]:)(\s+|$))+)");
    return prefix;
}

/// These lines are no cause, whatever words they hold.
const LogSigns& signsOfOtherRoles() {
    using enum LineRole;
    static const LogSigns signs = {
        {-4, R"(^(\$ |> \S+@\S+ |Step \d+/\d+ :|\[[\w -]*\d+/\d+\] RUN ))", Command},
        // A passing test may have any word in its name.
        {-4,
         R"(^(✓|✔|√|\[\+\]|\[ +(OK|RUN|PASSED) +\]|(ok|OK|PASS|PASSED|SKIP|XFAIL)\b|--- (PASS|SKIP))"
         R"(|=== RUN|Test (Case|Suite) .* (passed|started)|passed +\d)"
         R"(|(Compiling|Downloading|Downloaded|Installing|Fetching|Unpacking) \S+( \S*\d\S*)?$))",
         Routine},
        {-4, R"([ .](ok|OK|PASS|PASSED|Passed|SKIPPED|SUCCESS)( +[\[(]?[\d.% ]++\w*[\])]?)?$)", Routine},
        // These are stack frames.
        {-2,
         R"(^(at \S.*(\d|\))( \{| ~?\[.*\])?$|at \S+$|from \S+:\d+|File ".*", line \d|#\d+ +(0x|/|\{))"
         R"(|\d+: (0x|from )|\S+:\d+:in [`'][^']*'$|\S+:\d+( \+0x\w+)?$|\.\.\. \d+ |PHP +\d+\. )"
         R"(|(PHP )?Stack trace|goroutine \d|Traceback \(most|\(\w+( [\w.-]+)?\) \S+:\d+: |thrown in /))",
         Detail},
        {-2, R"(^(During handling of the above|The above exception was))", Rethrow},
        {2,
         R"(^((\d+\) ?)?(Failure|Error):|\d+\)|Failures:|Failed tests:|Tests in error:|\d+ failing)"
         R"(|There (was|were) \d+ (failure|error)s?:|Found errors in \S+:)$)",
         TestHeading},
        {2,
         R"(^(?i)\W{0,4}(error during build|what went wrong|fail(ures|ed|ing) (tests?|examples)|errors?)"
         R"(|(compilation|build) errors?|failed to compile|testing failed|failures|problem 1)"
         R"(|error message|\[?[\w\\]+exception\]|warning, treated as error|error detected while .*)"
         R"(|the following tests failed|compilation error in file .*|undefined symbols for .*)"
         R"(|rake aborted!|your requirements could not be resolved.*|in \S+ line \d+|unhandled rejection)"
         R"(|module build failed[^:]*|build error occurred|build failed with \d+ errors?)"
         R"(|(?-i)code E(?!LIFECYCLE)\w+) ?[:.]?[ =]*$)",
         Heading},
        // These are quoted source code, and the fields of an error.
        {-2,
         R"(^((> *)?\d* *(\||│) |(throw|raise|return|def|except|catch|try|if|var|let|const|import|echo)\b)"
         R"(|(code|errno|syscall|path|cwd|signal|command)(:| [A-Z/\d-]| sh | failed| connect| open))"
         R"(|Node\.js v|\S+@\S+ [\w:-]+: `|[\w.]+\(.*\);$|/[\w./@-]+$))",
         Detail},
        // This is advice.
        {-2,
         R"(^(?i)(network )?(\(?(please|see|run|re-?run|try|use --|hint|help|note|tip|usage|make sure)\b)"
         R"(|if you|you (can|may|might|should)|to (see|fix|debug|get|resolve)|for (more|further|details))"
         R"(|this (is (probably|most likely|a problem|related|an error)|may|might|usually|error))"
         R"(|did you mean|in most cases|a complete log|there is likely|after correcting|tell the author)"
         R"(|info visit|-> \[help|\[help \d|\* (try|get more)|mvn <))",
         Detail},
        // These report an exit code.
        {1,
         R"((?i)\b(exit(ed|ing)?( with)?( an?)?( non-?zero)?( exit| error| failure)? (code|status|value))"
         R"(|exited with \d|non-?zero (exit|code|status|return)|returned (error |exit )?(code|status) \d)"
         R"(|ld returned|recipe for target|ELIFECYCLE|failed at the|did not complete successfully)"
         R"(|errored after|(due to|because of) (\d+ )?(previous |the above )?(errors?|warnings))"
         R"(|waiting for unfinished|execution failed for task|there (are|were) (failing tests|test failures))"
         R"(|tests unsuccessful|compilation failed\W*$|see above))",
         Verdict},
        // These say only that a step failed.
        {1,
         R"(^(?i)\W{0,6}((error|fatal|failure)\W+)?(the )?(\w+ ){0,2}(build|command|script|task|job)"
         R"(|execution|compilation|process|test|suite|step|run|subprocess)s?( \S+)? (has |have )?)"
         R"((failed|aborted|terminated|halted|failure))"
         R"((\W*$| in \d| after \d| at \d| with (an exception|errors?|status))"
         R"(|\W+(see|exit|to rerun)|: (\.?/|npm|yarn|node|sh)))",
         Verdict},
        {1,
         R"(^(?i)(\S*make\S*: \*\*\* .*error \d|(error: )?could not compile|aborted\b|fail\t|result: fail)"
         R"(|\W*fail(ed|ures?)?\W*$|ninja: build stopped|(> task )?:\S+ failed$|test result: failed)"
         R"(|error: subprocess-exited|× .* did not run successfully)"
         R"(|errors while running|(error: +)?\S+ commands failed))",
         Verdict},
        // These count failures. "503 error" is no count.
        {1,
         R"((?i)(?<![\w:.#/-])(?![45]\d\d (\w+ )?error\b)([1-9]\d*|one|two) (\w+ )?)"
         R"((errors?|failures?|failed|problems?|offenses?))"
         R"((?=$|[,.;)]| (\(|\||in |and |generated|detected|found|out |\d)))"
         R"(|\b(errors|failures|failed|fail|^error)[:= ] *[1-9]\d*($|[,;)/]|\.$| +(\w+:|tests?\b|of )))",
         Verdict},
        {-4,
         R"((?i)\b((0|without) (errors?|failures?|failed)\b|no (errors|failures)\b)"
         R"(|(errors?|failures|fail(ed)?)[:=] *0\b))",
         Routine},
    };
    return signs;
}

/// These are the ways in which tools lay out a cause.
const LogSigns& signsOfForm() {
    using enum LineRole;
    static const LogSigns signs = {
        // Compilers and linters give a place and a level.
        {10,
         R"((?i)[\w)][:(]\d+([:,]\d+)?(-\d+)?[):\]]*+ +(- )?(fatal |syntax |parse )?error\b(?![.(/-]))"
         R"(|^(\d+:\d+ +✖|e: \S+:|(error|fatal)\b\W+(in )?\S+\.\w+[:(\[]+\d|error\[\w+\]|❌|✘ \[error\]))"
         R"(|^\d+ \| error|: error [a-z]+\d+:|^\S+\.go:\d+:\d+: )",
         Finding},
        // Test runners name a test that failed.
        {9,
         R"(^(--- FAIL|FAIL(ED)?:? +\S|not ok\b(?!.*# TODO)|\[ *(FAIL(ED)?|Fail|fail|-) *\] |_{3,} .+ _{3,}$)"
         R"(|(✗|✕|✘|✖|×|●) +(?!Console)\S|(FAIL|ERROR) in \(|ERROR: \w+ \(\S+\)$)"
         R"(|(Failure|Error) (->|→)|Failed +test\b|(──|--) (\d+\. )?(Failure|Error)|---- .* stdout ----)"
         R"(|\d+\) (Failure|Error|Failed)\b|Test (Case '.*'|\S+) (failed|condition:))"
         R"(|• Failure|### (Failure|Error) in)"
         R"(|Failed +\w+\.[\w.]+|\[(✖|✗|✘)\] |\[ +ERROR +\] |rspec \./))",
         FailedTest},
        {9,
         R"(<<< (FAILURE|ERROR)!|\*\*\* ?(FAILED|Failed|Exception|Timeout)|\*failed\*| \(X\) | \(Failed\)$)"
         R"(|(?<!:)[ .]\[?(FAILED|FAIL)[\]!]?( +[\[(].*[\])])?$)",
         FailedTest},
        {7, R"(^\d+\) +\S)", FailedTest},
        // An assertion fails.
        {9,
         R"(^(E {3}|Failure/Error:|Failed asserting|(?i:assert(ion)?)\b.*(?i:fail)|expect\(.*\)\.\w+))"
         R"(|Assertion(Failed)?(Error|Failure)|Assertion .*failed|: (Failure|FAILED:)$|XCTAssert\w* failed)"
         R"(|panicked at)"},
        // An exception is thrown, or a program dies.
        {9, R"(^(\*\* \(\w|(Uncaught |Caused by: |\[[\w:-]+\] |\w+ )?[\w.:\\$]*\w(Error|Exception|Failure))"
            R"(( \[\w+\])?(:|$)|Syntax error|Exception( in thread|:)|panic: )"
            R"(|(PHP )?(Fatal|Parse) error|FATAL ERROR|fatal: )"
            R"(|terminate called|CMake Error|Module not found|! [A-Z][\w']* |(Vim\S*:)?E\d{2,4}: |Errno::)"
            R"(|\S+:\d+:in .*: .*\([\w:]+\)$))"
            R"(|ERROR: \w+Sanitizer|WARNING: (DATA RACE|\w+Sanitizer))"},
        // A level comes first, or after a program's name.
        {8, R"(^\W{0,6}([\w./-]+: |\[[\w: -]+\] )?((?i:(\w+ )?(error|fatal)( ?[\[#]?[A-Z]*\d+\]?)?[:!\]]))"
            R"(|ERROR|FATAL|ERR_\w+|E:|Error (in|on|at|while|response|\w+ing)|error|⨯)\s+\S)"},
        // Shells and other small tools give only their names.
        {7, R"(^(\S*make\S*: \*\*\* |(/\S+/)?(ba|da|z)?sh: |\S+: line \d+: |curl: \(\d)"
            R"(|(lua\S*|ld|go|cabal|rsync|ssh|tar|cp|mv|rm|mkdir): |\[!\] ))"},
        // A place without a level may be only a remark.
        {6, R"(^\W{0,4}([\w./\\@~+-]+\.\w+(:\[?\d+|\(\d+,\d+\)|: ?(line )?\d+)[:, ].*[\w:] \S))"
            R"(|^((Line )?\d+:\d+(-\d+:\d+)?:?\s+\S+ )| at (\S+ )?line \d+|\^-*\^? SC\d)"},
        // A level stands further on in the line, or a test says what it expected.
        {7, R"(^(?i:expected|expecting|an error occurred)\b|\w(Error|Exception): |\bERROR\b)"
            R"(|(?<![\w/.-])(?i:error|fatal): \S|Use --force to continue)"},
        // Formatters show what they would change.
        {4, R"(^(diff (--git|-u) |Diff in |would reformat ))"},
    };
    return signs;
}

/// These are the words in which a cause is told.
const LogSigns& signsOfWording() {
    static const LogSigns signs = {
        // Few builds survive a full disk or a lack of memory, and other errors follow from them.
        {12,
         R"((?i)\b(ENOSPC|ENOMEM|no space left|disk quota exceeded|out of memory|allowed memory size)\b)"},
        // The machine or the network failed, or something is not installed.
        {6, R"(\b(E(ACCES|PERM|NOENT|MFILE|TIMEDOUT|CONNREFUSED|CONNRESET|NOTFOUND|AI_AGAIN))"
            R"(|Killed( {2}.*)?$|SIG(KILL|SEGV|ABRT)|(?i:rate limit|quota exceeded|cannot allocate)"
            R"(|segmentation fault|core dumped|command not found|no such file|permission denied)"
            R"(|connection (refused|reset)|could not resolve|timed out|time limit|undefined reference)"
            R"(|too many open|no output has been received))\b|: not found$)"},
        {4, R"((?i)(?<![\w/.-])(not (be )?(found|defined|declared|installed|supported|allowed|available))"
            R"(|not (met|equal|formatted|sorted|in scope|a valid)|no (\S+ ){1,3}(found|named))"
            R"(|can(not|'t| not)|(could|does|did|was|is) ?n[o']t|unable to|failed to)"
            R"(|no (such|matching|rule to)|undefined|undeclared|unresolved|unknown|unexpected(ly)?)"
            R"(|unrecogni[sz]ed|unsupported|unmet|invalid|illegal|missing|denied|refused|rejected)"
            R"(|forbidden|unauthorized|mismatch|incompatible|already exists|conflicts?|exceed(s|ed))"
            R"(|must (be|have)|should (be|have|not)|but (got|was|found|it|your?)|syntax error)"
            R"(|requires .{1,80} (but|->)|too (many|long|large|few)|(issues|problems|errors) found))"
            R"((?![\w/-]|\.\w))"},
        {3, R"((?i)(?<![\w/.=-])(errors?|fail(ed|s|ures?|ing)?|fatal|crashed)(?![\w/=-]|\.\w))"},
        {2, R"((?i)(?<![\w/.=-])(exception|abort(ed|ing)?|crash|timeout|broken|wrong|bad|incorrect|expected)"
            R"(|40[134]|50[023]|differs?|unused|trailing|violations?)(?![\w/=-]|\.\w))"},
    };
    return signs;
}

/// These show that the build carried on after the line. The line's weight is divided by theirs.
const LogSigns& signsOfHarmlessness() {
    static const LogSigns signs = {
        // These end a build, although they are called warnings.
        {1, R"(Use --force to continue|UnhandledPromiseRejection|WARNING: (DATA RACE|\w+Sanitizer))"},
        // The level is that of a warning, and no worse one comes before it.
        {3, R"(^(?i)((?!error|fatal).){0,200}?(?<![\w/.-])((\w*warn(ing)?|notice)(?![\w/-]|\.\w)|note:))"
            R"(|^(W: |⚠|(PHP )?(?i:deprecat)))"},
        // Programs note what they do, and configure scripts try things out.
        {3, R"(\b(INFO|DEBUG|TRACE)\b|^((?i:info|debug|checking|looking for)\b|(--|\++) [^\d])"
            R"(|debconf|dpkg-preconfigure|update-alternatives))"},
        // A test's name describes a failure that it provokes.
        {3, R"(^(- )?(it|should|throws|raises|returns|handles|fails|rejects|reports|errors|when|with|does) )"
            R"((?!.*FAILED))"},
        // A server that the build started keeps its own log.
        {2, R"(^([IWE]\d{4} |\[[\w -]+\] ERROR |time=))"},
        {2,
         R"((?i)\b(ignor(ed|ing)|skipped|retrying|will retry|optional|deprecated|falling back|continuing)\b)"
         R"(|\b((going|carrying) on|proceeding) without\b|^skip| locally$)"},
    };
    return signs;
}

LineSigns firstFittingSign(const LogSigns& signs, std::string_view text) {
    const auto sign = std::ranges::find_if(signs, [&](const LogSign& one) { return one.pattern.isIn(text); });
    return sign == signs.end() ? LineSigns{} : LineSigns{sign->role, sign->weight};
}

} // namespace

LineSigns signsOfLine(std::string_view text) {
    static const LogPattern errorLevel(R"(\[(?i:error)\]|npm (ERR!|error))");
    static const LogPattern someWord(R"([A-Za-z\x80-\xff]{2}|^\d+\)$)");
    static const LogPattern placeFirst(R"(^\S+\.\w+:\[?\d)");

    text = text.substr(0, bytesReadForSigns);
    const std::size_t prefix = logLinePrefix().endIn(text).value_or(0);
    const bool markedAsError = errorLevel.isIn(text.substr(0, prefix));
    text.remove_prefix(prefix);
    if (!someWord.isIn(text)) {
        return {LineRole::Detail, -6};
    }
    if (const LineSigns other = firstFittingSign(signsOfOtherRoles(), text); other.role != LineRole::Other) {
        return other;
    }
    if (markedAsError && placeFirst.isIn(text)) {
        return {LineRole::Finding, 11};
    }

    LineSigns signs = firstFittingSign(signsOfForm(), text);
    // Such a mark weighs little, because npm and Maven put it on their advice too.
    const int form = std::max(signs.weight, markedAsError ? 4 : 0);
    const int wording = firstFittingSign(signsOfWording(), text).weight;
    // Form and wording often go together, so the weaker of them counts half.
    signs.weight = std::max(form, wording) + std::min(form, wording) / 2;
    if (const int divisor = firstFittingSign(signsOfHarmlessness(), text).weight; divisor > 1) {
        signs.weight = signs.weight == 0 ? -1 : signs.weight / divisor;
    }
    return signs;
}

bool mentionsFailure(std::string_view text) {
    static const LogPattern words("rror|ERR|FAIL|[Ff]ail|atal|xcep|anic|not ok");
    return words.isIn(text.substr(0, bytesReadForSigns));
}

} // namespace headgate
