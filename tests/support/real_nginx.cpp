#include "tests/support/real_nginx.h"

#include "tests/support/web.h"

#include <QStandardPaths>

#include <fstream>

namespace headgate {

QString RealNginx::program() {
    return QStandardPaths::findExecutable("nginx",
                                          QStringList{"/usr/sbin"} + qEnvironmentVariable("PATH").split(':'));
}

RealNginx::RealNginx(const std::string& more) {
    std::filesystem::create_directories(root());
    std::ofstream(folder_.filePath("nginx.conf").toStdString())
        << fmt::format("daemon off; master_process off; pid nginx.pid; error_log /dev/null; events {{}}\n"
                       "http {{ access_log off; client_body_temp_path t; proxy_temp_path t; "
                       "fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;\n"
                       "server {{ listen 127.0.0.1:{}; root {}; {} }} }}\n",
                       port_, root().string(), more);
    start();
}

RealNginx::~RealNginx() {
    stop();
}

void RealNginx::start() {
    process_.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    process_.start(program(), {"-p", folder_.path(), "-c", "nginx.conf", "-e", "stderr"});
    waitUntil([&] { return fetch("GET", url()).status != 0; });
}

void RealNginx::stop() {
    process_.kill();
    process_.waitForFinished();
}

void RealNginx::put(const std::string& site, const std::string& page) const {
    std::filesystem::create_directories(root() / site);
    std::ofstream(root() / site / "index.html") << page;
}

} // namespace headgate
