#include "log/domains.h"

struct domain {
    uint64_t highest;
    struct mkb_hash_order servers; /* of struct mkb_maria_gtid */
    const struct mkb_maria_gtid *latest;
};

void mkb_domains_free(struct mkb_domains *domains)
{
    mkb_arena_free(&domains->arena);
    mkb_list_free(&domains->in_file.list);
    *domains = (struct mkb_domains){0};
}

uint64_t mkb_domains_highest(const struct mkb_domains *domains, uint32_t id)
{
    const struct domain *domain = mkb_hash_order_find(&domains->by_id, id);

    return domain ? domain->highest : 0;
}

bool mkb_domains_log(struct mkb_domains *domains, struct mkb_maria_gtid *gtid,
                     struct mkb_error *err)
{
    struct domain *domain =
        mkb_hash_order_get(&domains->by_id, gtid->domain, sizeof *domain, &domains->arena, err);
    struct mkb_maria_gtid *own = domain ? mkb_hash_order_get(&domain->servers, gtid->server_id,
                                                             sizeof *own, &domains->arena, err)
                                        : NULL;

    if (!own)
        return false;
    if (!gtid->sequence)
        gtid->sequence = domain->highest + 1;
    if (!own->sequence && !mkb_list_push(&domains->in_file.list, *gtid, err))
        return false;
    *own = *gtid;
    domain->latest = own;
    domain->highest = MKB_MAX(domain->highest, gtid->sequence);
    return true;
}

static bool log_all(struct mkb_domains *domains, struct mkb_maria_gtids *gtids,
                    struct mkb_error *err)
{
    for (size_t i = 0; i < gtids->list.count; i++) {
        if (!mkb_domains_log(domains, &gtids->list.items[i], err))
            return false;
    }
    return true;
}

bool mkb_domains_load(struct mkb_domains *domains, struct mkb_slice text, struct mkb_error *err)
{
    struct mkb_maria_gtids gtids = {0};
    bool ok = mkb_maria_gtids_parse(&gtids, text, err) && log_all(domains, &gtids, err);

    mkb_list_free(&gtids.list);
    return ok;
}

bool mkb_domains_open_file(struct mkb_domains *domains, struct mkb_error *err)
{
    domains->in_file.list.count = 0;
    return mkb_domains_list(domains, &domains->in_file, err);
}

bool mkb_domains_reload(struct mkb_domains *domains, bool crashed, struct mkb_error *err)
{
    struct mkb_domains old = *domains;

    *domains = (struct mkb_domains){0};
    if (!crashed)
        old.in_file.list.count = 0;

    bool ok = mkb_domains_list(&old, &old.in_file, err) && log_all(domains, &old.in_file, err);

    mkb_domains_free(&old);
    return ok;
}

bool mkb_domains_list(const struct mkb_domains *domains, struct mkb_maria_gtids *gtids,
                      struct mkb_error *err)
{
    for (size_t i = 0; i < domains->by_id.slots.count; i++) {
        const struct domain *domain = domains->by_id.slots.items[i].value;

        for (size_t server = 0; server < domain->servers.slots.count; server++) {
            const struct mkb_maria_gtid *gtid = domain->servers.slots.items[server].value;

            if (gtid != domain->latest && !mkb_list_push(&gtids->list, *gtid, err))
                return false;
        }
        if (!mkb_list_push(&gtids->list, *domain->latest, err))
            return false;
    }
    return true;
}
