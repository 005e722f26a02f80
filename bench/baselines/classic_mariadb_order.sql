update stock set available = available - 1 where sku = 'size-42' and available >= 1;
insert into orders (buyer, sku, quantity) values (connection_id(), 'size-42', 1);
commit;
