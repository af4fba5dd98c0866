/* Runs a form's command, and brings its outcome to the page that follows. */
#include "server/web/desk/desk.h"
#include "server/web/desk/form.h"

json_t *desk_ask(web_visit *visit, json_t *words)
{
    const site_setup *setup = &visit->site->setup;
    json_t *reply = setup->command(setup->context, visit->admin.name, words);
    json_decref(words);
    return reply;
}

/* The last form that this login sent, and its reply. */
static json_t *last_errand(const web_visit *visit)
{
    return json_object_get(visit->site->errands, visit->admin.form_token);
}

static void go_back(web_visit *visit)
{
    static const char *const pages[][3] = {{"entries", "entries", "championship"},
                                           {"race", "race", "id"},
                                           {"incident", "race", "incident"},
                                           {"log", "log", NULL}};
    const char *page = form_field(visit->form, "page"), *about = form_field(visit->form, "about");
    for (size_t i = 0; page && i < sizeof pages / sizeof *pages; i++)
        if (strcmp(page, pages[i][0]) == 0) {
            visit_see_other(visit, pages[i][1], pages[i][2], about);
            return;
        }
    visit_see_other(visit, "../desk", "room", about);
}

void desk_run(web_visit *visit)
{
    json_t *errands = visit->site->errands, *last = last_errand(visit);
    json_t *words = form_words(visit->form);
    if (json_array_size(words) == 0 || json_array_size(words) > SITE_MAX_WORDS) {
        visit_fail(visit, STATUS_BAD, "A command has from 1 to %d words.", SITE_MAX_WORDS);
        json_decref(words);
        return;
    }
    /* Each page has its own serial, so the same form twice is a double click. It is run only once,
     * or `next` would skip two sessions. */
    if (form_field(visit->form, "serial") &&
        json_equal(json_object_get(last, "form"), visit->form)) {
        json_decref(words);
    } else {
        if (json_object_size(errands) >= LOGINS_MAX)
            json_object_clear(errands);
        last = json_pack("{sO so}", "form", visit->form, "reply", desk_ask(visit, words));
        json_object_set_new(errands, visit->admin.form_token, last);
    }
    json_object_set_new(last, "is_news", json_true());
    go_back(visit);
}

void desk_send_page(web_visit *visit, const char *template_name, json_t *page)
{
    json_t *last = last_errand(visit);
    /* A script's refresh may come between a form and the page that follows it. */
    if (!visit->refresh && json_object_del(last, "is_news") == 0)
        json_object_set(page, "outcome", json_object_get(last, "reply"));
    json_object_update_new(page, json_pack("{sb ss ss sI}", "in_desk", true, "admin",
                                           visit->admin.name, "token", visit->admin.form_token,
                                           "serial", (json_int_t)++visit->site->form_serial));
    visit_send_page(visit, template_name, page);
}
