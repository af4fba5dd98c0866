/* Who gets into the desk: links, cookies, and the refusal of other sites. */
#include <stdlib.h>

#include "server/core/base/origin.h"
#include "server/web/desk/desk.h"
#include "server/web/desk/form.h"

#define SPENT_LINK                                                                                 \
    "This link has been used, or has expired. Ask for a new one: chicanectl login NAME"

/* Another site may link to the desk, but may not post forms to it or read it from a script.
 * nginx leaves the port out of Host. Then only the form's token tells one port from another. */
static bool is_from_elsewhere(const site_request *request)
{
    return (request->origin && origin_compare(request->origin, request->host) != ORIGIN_SAME) ||
           (request->form && request->fetch_site &&
            strcmp(request->fetch_site, "same-origin") != 0);
}

static bool read_form(web_visit *visit)
{
    visit->form = form_read(visit->request->form);
    if (!visit->form)
        visit_fail(visit, STATUS_BAD, "A form must be URL-encoded UTF-8.");
    return visit->form != NULL;
}

bool desk_admit(web_visit *visit, bool needs_login)
{
    const site_request *request = visit->request;
    const site_live *live = visit_live(visit);
    desk_logins *logins = visit->site->setup.logins;
    if (is_from_elsewhere(request))
        visit_fail(visit, STATUS_FORBIDDEN,
                   "Only the desk's own pages may call it. A proxy must pass on the Host header.");
    if (visit->complaint[0] || (request->form && !read_form(visit)))
        return false;
    if (!needs_login)
        return true;
    if (!logins_find(logins, request->login, false, live->unix_s, &visit->admin))
        visit_fail(visit, STATUS_FORBIDDEN,
                   "The desk is for this server's admins, and you are not logged in. For a link, "
                   "run this on the server: chicanectl login NAME");
    else if (request->form &&
             !login_secret_matches(visit->admin.form_token, form_field(visit->form, "token")))
        visit_fail(visit, STATUS_FORBIDDEN,
                   "That form is not from this login's desk, so nothing was done.");
    visit->sees_all = !visit->complaint[0];
    return visit->sees_all;
}

/* Chat programs fetch a link to show a preview, so only the page's button spends it. */
void desk_login_page(web_visit *visit)
{
    const site_live *live = visit_live(visit);
    desk_logins *logins = visit->site->setup.logins;
    desk_login link;
    if (live && logins_find(logins, visit->code, true, live->unix_s, &link))
        visit_send_page(
            visit, "desk/login",
            json_pack("{ss ss ss}", "title", "Desk", "admin", link.name, "code", link.secret));
    else
        visit_fail(visit, STATUS_FORBIDDEN, SPENT_LINK);
}

/* With no Path, a browser keeps the cookie for the folder that set it: the desk's, under whatever
 * path a proxy gives the site. */
static void set_cookie(web_visit *visit, const char *secret, uint32_t lasts_s)
{
    const char *origin = visit->request->origin;
    bool is_secure = origin && strncmp(origin, "https:", strlen("https:")) == 0;
    snprintf(visit->response->cookie, sizeof visit->response->cookie,
             SITE_LOGIN_COOKIE "=%s; Max-Age=%u; HttpOnly; SameSite=Lax%s", secret, lasts_s,
             is_secure ? "; Secure" : "");
}

void desk_log_in(web_visit *visit)
{
    const site_live *live = visit_live(visit);
    desk_login made;
    if (!live || !logins_spend(visit->site->setup.logins, form_field(visit->form, "code"),
                               live->unix_s, &made)) {
        visit_fail(visit, STATUS_FORBIDDEN, SPENT_LINK);
        return;
    }
    set_cookie(visit, made.secret, made.lasts_s);
    visit_see_other(visit, "../desk", NULL, NULL);
}

void desk_log_out(web_visit *visit)
{
    logins_end(visit->site->setup.logins, visit->admin.secret);
    set_cookie(visit, "", 0);
    visit_see_other(visit, "../", NULL, NULL);
}
