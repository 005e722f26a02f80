-- No index on the buyer or the key, which a shop would need: it would only slow the baseline.
create table stock (sku text primary key, available bigint not null);
create table orders (
    id bigint generated always as identity primary key,
    buyer bigint not null,
    sku text not null,
    quantity integer not null,
    created_seconds double precision not null default date_part('epoch', clock_timestamp())
);
insert into stock values ('size-42', 1000000000);
