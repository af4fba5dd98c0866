#include "server/web/games.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/sockets/address.h"
#include "server/web/assets.h"
#include "server/web/handlers.h"

#define INSTALLER "chicane-setup.exe"
#define FRONT_PAGE "index.html"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
#define PLAY_POLICY(connects, framers)                                                             \
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; "                 \
    "img-src 'self' data: blob:; font-src 'self'; manifest-src 'self'; connect-src " connects      \
    "; form-action 'self'; base-uri 'none'; frame-ancestors " framers
/* Members come and go while a page is open, and a policy cannot name an IPv6 address. */
#define ANY_MEMBER "'self' http: https: ws: wss:"

enum { LONGEST_NAME_BYTES = 64 };

/* NULL for a name that is not that of one of the game's files. */
/* NULL for a name that we do not serve. */
static const char *type_of(const char *name)
{
    size_t bytes = strspn(name, NAME_CHARACTERS);
    return name[bytes] || bytes > LONGEST_NAME_BYTES || name[0] == '.' ? NULL : media_type_of(name);
}

typedef struct {
    char path[PATH_MAX];
    struct stat facts;
} game_file;

static bool find_file(const web_visit *visit, const char *folder, const char *name,
                      const char *suffix, game_file *file)
{
    const char *games_dir = visit->site->setup.games_dir;
    return games_dir &&
           snprintf(file->path, PATH_MAX, "%s/%s/%s%s", games_dir, folder, name, suffix) <
               PATH_MAX &&
           stat(file->path, &file->facts) == 0 && S_ISREG(file->facts.st_mode);
}

static bool accepts_gzip(const site_request *request)
{
    const char *gzip = request->accept_encoding ? strstr(request->accept_encoding, "gzip") : NULL;
    if (!gzip)
        return false;
    const char *weight = memchr(gzip, '=', strcspn(gzip, ","));
    return !weight || strtod(weight + 1, NULL) > 0;
}

/* These files keep their names from one release to the next, so a browser asks each time whether
 * its copy still stands. False if there is no such file. */
static bool send_file(web_visit *visit, const char *folder, const char *name, const char *type)
{
    site_response *response = visit->response;
    game_file plain, packed;
    if (!find_file(visit, folder, name, "", &plain))
        return false;
    bool is_gzip = accepts_gzip(visit->request) && find_file(visit, folder, name, ".gz", &packed);
    game_file *file = is_gzip ? &packed : &plain;
    int fd = open(file->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    fstat(fd, &file->facts);
    response->type = type;
    response->file.is_open = true;
    response->file.is_gzip = is_gzip;
    response->file.fd = fd;
    response->file.bytes = (uint64_t)file->facts.st_size;
    /* The tag uses ctime, not mtime: a package sets mtime, and could give two versions the same
     * one. */
    snprintf(response->file.etag, sizeof response->file.etag, "\"%llx-%lx-%llx\"",
             (long long)file->facts.st_ctim.tv_sec, file->facts.st_ctim.tv_nsec,
             (long long)file->facts.st_size);
    const char *cached = visit->request->if_none_match;
    if (cached && strstr(cached, response->file.etag))
        response->status = STATUS_UNCHANGED;
    return true;
}

static bool send_play_file(web_visit *visit, const char *name)
{
    const char *type = type_of(name);
    if (!type || !send_file(visit, "play", name, type))
        return false;
    visit->response->security_policy = visit->sees_all ? PLAY_POLICY("'self'", "'self'")
                                       : visit->site->setup.is_in_fleet
                                           ? PLAY_POLICY(ANY_MEMBER, "'none'")
                                           : PLAY_POLICY("'self'", "'none'");
    return true;
}

void page_play(web_visit *visit)
{
    if (send_play_file(visit, FRONT_PAGE))
        return;
    visit->response->status = STATUS_MISSING;
    visit_send_page(visit, "unbuilt",
                    json_pack("{ss sb}", "title", "No browser game here", "in_play", true));
}

void play_file(web_visit *visit)
{
    const char *name = visit->request->path + strlen("/play/");
    /* The page's links are relative to /play. */
    if (!name[0] || strcmp(name, FRONT_PAGE) == 0)
        visit_redirect(visit, "../play");
    else if (!send_play_file(visit, name))
        visit_fail(visit, STATUS_MISSING, "There is no such file.");
}

void page_download(web_visit *visit)
{
    game_file installer;
    off_t bytes =
        find_file(visit, "windows", INSTALLER, "", &installer) ? installer.facts.st_size : 0;
    char size[32];
    snprintf(size, sizeof size, "%.1f MB", (double)bytes / 1e6);
    visit_send_page(
        visit, "download",
        json_pack("{ss sb ss}", "title", "Get the game", "in_play", true, "size", size));
}

void download_installer(web_visit *visit)
{
    if (send_file(visit, "windows", INSTALLER, "application/vnd.microsoft.portable-executable"))
        strcpy(visit->response->file_name, INSTALLER);
    else
        visit_fail(visit, STATUS_MISSING, "This server was installed without the Windows game.");
}

static bool is_plain_host(const char *host)
{
    return host[0] && !host[strspn(host, NAME_CHARACTERS ":")];
}

bool games_find_host(const web_visit *visit, host_and_port *site)
{
    return visit->request->host && address_split(visit->request->host, site) &&
           is_plain_host(site->host);
}

static json_t *address_to_join(const web_visit *visit, const site_live *live)
{
    host_and_port site = live->game;
    if (site.host[0] ? !is_plain_host(site.host) : !games_find_host(visit, &site))
        return NULL;
    char port[8];
    snprintf(port, sizeof port, ":%u", live->game.port);
    return json_sprintf(strchr(site.host, ':') ? "[%s]%s" : "%s%s", site.host,
                        strcmp(port + 1, ADDRESS_DEFAULT_PORT) == 0 ? "" : port);
}

json_t *games_describe(const web_visit *visit, const site_live *live)
{
    game_file file;
    return json_pack("{sb sb so*}", "can_play", find_file(visit, "play", FRONT_PAGE, "", &file),
                     "can_download", find_file(visit, "windows", INSTALLER, "", &file), "address",
                     live ? address_to_join(visit, live) : NULL);
}
