\set buyer random(1, 50000)
begin;
update stock set available = available - 1 where sku = 'size-42' and available >= 1;
insert into orders (buyer, sku, quantity) values (:buyer, 'size-42', 1);
commit;
