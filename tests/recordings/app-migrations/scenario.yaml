# Schemas and migrations in the manner of blog engines, web frameworks, migration runners, online schema changers and
# dumps.
steps:
  - SET sql_mode = 'NO_ENGINE_SUBSTITUTION'
  - |
    CREATE TABLE blog_posts (ID bigint(20) unsigned NOT NULL auto_increment,
      post_date datetime NOT NULL default '0000-00-00 00:00:00', post_content longtext NOT NULL,
      post_status varchar(20) NOT NULL default 'publish', post_name varchar(200) NOT NULL default '', PRIMARY KEY  (ID),
      KEY post_name (post_name(191)), KEY status_date (post_status,post_date,ID)) DEFAULT CHARACTER SET utf8
  - INSERT INTO blog_posts (post_name) VALUES ('hello')
  - ALTER TABLE blog_posts CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_520_ci
  - SET sql_mode = DEFAULT
  - UPDATE blog_posts SET post_status = 'draft'
  - |
    SET NAMES utf8mb4, @@SESSION.sql_mode = CONCAT(CONCAT(@@sql_mode, ',STRICT_ALL_TABLES'), ',NO_AUTO_VALUE_ON_ZERO'), @@SESSION.wait_timeout = 2147483
  - CREATE TABLE `schema_migrations` (`version` varchar(255) NOT NULL PRIMARY KEY)
  - |
    CREATE TABLE `shops` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `name` varchar(255),
      `created_at` datetime(6) NOT NULL, INDEX `index_shops_on_name` (`name`)) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4
  - |
    CREATE TABLE `orders` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `shop_id` bigint NOT NULL,
      `paid` tinyint(1) DEFAULT FALSE, `meta` json, INDEX `index_orders_on_shop_id` (`shop_id`),
      CONSTRAINT `fk_orders_7e761c2e1b` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`))
  - INSERT INTO shops (name, created_at) VALUES ('Corner', '2023-05-06 07:08:09.5')
  - |
    INSERT INTO orders (shop_id, meta) VALUES (1, '{"gift": true}')
  - ALTER TABLE `orders` ADD `total` decimal(10,2) DEFAULT 0.0 NOT NULL COMMENT 'with tax'
  - ALTER TABLE `orders` CHANGE `paid` `settled` tinyint(1) DEFAULT 0
  - ALTER TABLE `orders` RENAME INDEX `index_orders_on_shop_id` TO `by_shop`
  - RENAME TABLE `shops` TO `stores`
  - fails: 1452
    sql: INSERT INTO orders (shop_id) VALUES (2)
  - ALTER TABLE `orders` DROP FOREIGN KEY `fk_orders_7e761c2e1b`
  - INSERT INTO orders (shop_id) VALUES (2)
  - SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED
  - |
    CREATE TABLE `polls_choice` (`id` integer AUTO_INCREMENT NOT NULL PRIMARY KEY,
      `votes` integer UNSIGNED NOT NULL CHECK (`votes` >= 0), `label` varchar(200) NOT NULL)
  - INSERT INTO polls_choice (votes, label) VALUES (3, 'yes')
  - ALTER TABLE `polls_choice` ADD COLUMN `added` datetime(6) DEFAULT '2023-01-02 03:04:05.678901' NOT NULL
  - ALTER TABLE `polls_choice` ALTER COLUMN `added` DROP DEFAULT
  - |
    ALTER TABLE `polls_choice` ADD COLUMN `store_id` bigint NULL ,
      ADD CONSTRAINT `polls_choice_store_id_fk` FOREIGN KEY (`store_id`) REFERENCES `stores`(`id`)
  - ALTER TABLE `polls_choice` ADD CONSTRAINT `polls_choice_label_uniq` UNIQUE (`store_id`, `label`)
  - ALTER TABLE `polls_choice` MODIFY `id` bigint AUTO_INCREMENT NOT NULL
  - UPDATE polls_choice SET store_id = 1
  - |
    CREATE TABLE `test`.`history` (`installed_rank` INT NOT NULL,
      `installed_on` TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP, `success` BOOL NOT NULL,
      CONSTRAINT `history_pk` PRIMARY KEY (`installed_rank`)) ENGINE=InnoDB
  - CREATE INDEX `history_s_idx` ON `test`.`history` (`success`)
  - INSERT INTO history (installed_rank, success) VALUES (1, TRUE)
  - create /* copier */ table `test`.`_orders_new` like `test`.`orders`
  - alter /* copier */ table `test`.`_orders_new` modify total decimal(12,4) not null, add note text, engine=innodb
  - alter /* copier */ table `test`.`_orders_new` AUTO_INCREMENT=10
  - insert ignore into `_orders_new` (id, shop_id, settled, meta, total) select id, shop_id, settled, meta, total from orders
  - rename /* copier */ table `test`.`orders` to `test`.`_orders_old`, `test`.`_orders_new` to `test`.`orders`
  - drop /* copier */ table if exists `test`.`_orders_old`
  - INSERT INTO orders (shop_id, total) VALUES (1, 2.5)
  - |
    CREATE TABLE reel (reel_id SMALLINT UNSIGNED NOT NULL AUTO_INCREMENT, title VARCHAR(128) NOT NULL,
      blurb TEXT DEFAULT NULL, made YEAR DEFAULT NULL, extras SET('Trailers','Cut Scenes') DEFAULT NULL,
      place GEOMETRY /*!80003 SRID 0 */ NOT NULL,
      last_update TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, PRIMARY KEY (reel_id),
      FULLTEXT KEY words (title, blurb), SPATIAL KEY by_place (place)) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4
  - INSERT INTO reel (title, place) VALUES ('Tides', ST_GeomFromText('POINT(1 2)'))
  - |
    /*!50001 CREATE ALGORITHM=UNDEFINED */ /*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */ /*!50001 VIEW `titles` AS select `r`.`title` AS `title` from (`reel` `r` join `stores` `s` on((`r`.`reel_id` = `s`.`id`))) */
  - |
    /*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER `stamp` BEFORE UPDATE ON `reel` FOR EACH ROW BEGIN SET NEW.made = 2024; END */
  - UPDATE reel SET blurb = 'Grey'
