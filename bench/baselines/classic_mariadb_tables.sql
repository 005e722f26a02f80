-- No index on the buyer or the key, which a shop would need: it would only slow the baseline.
create table stock (sku varbinary(64) primary key, available bigint not null) engine = InnoDB;
create table orders (
    id bigint auto_increment primary key,
    buyer bigint not null,
    sku varbinary(64) not null,
    quantity integer not null,
    created_seconds double not null default unix_timestamp(now(6))
) engine = InnoDB;
insert into stock values ('size-42', 1000000000);
